import { effect } from "@preact/signals-core";

import { keepAnswering } from "./flows/answering.js";
import { keepCrowdWalking } from "./flows/crowd.js";
import { openSample } from "./flows/opening.js";
import { crowdPanel } from "./panels/crowd.js";
import { editsPanel } from "./panels/edits.js";
import { filesPanel } from "./panels/files.js";
import { messagesPanel } from "./panels/messages.js";
import { optionsPanel } from "./panels/options.js";
import { reportPanel } from "./panels/report.js";
import { routePanel } from "./panels/route.js";
import { savePanel } from "./panels/save.js";
import { stagesPanel } from "./panels/stages.js";
import { toolsPanel } from "./panels/tools.js";
import { pendingJobs } from "./state.js";
import { startView } from "./view/view.js";

const panels = [
  messagesPanel,
  filesPanel,
  toolsPanel,
  stagesPanel,
  optionsPanel,
  reportPanel,
  routePanel,
  crowdPanel,
  editsPanel,
  savePanel,
];
for (const start of [...panels, keepAnswering, keepCrowdWalking]) start();
void openSample();
startView();
effect(() => void (document.body.ariaBusy = String(pendingJobs.value > 0)));
