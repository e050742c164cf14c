//! A crowd whose agents have numbers for ids.

use std::collections::{BTreeMap, HashMap};

use clearway::{Agent, AgentId, Crowd, Point};
use js_sys::{Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::input::{entries, filter, number, point, switch, unknown_key, whole};
use crate::output::{list, object};
use crate::world::RawWorld;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawCrowd {
    crowd: Crowd,
    ids: BTreeMap<u32, AgentId>,
    ids_given: u32,
}

fn agent(position: &JsValue, options: &JsValue) -> Outcome<Agent> {
    entries(options, "agent")?.iter().try_fold(
        Agent::new(point(position, "position")?),
        |agent, (key, value)| {
            Ok(match key.as_str() {
                "goal" => agent.goal(point(value, key)?),
                "radius" => agent.radius(number(value, key)?),
                "speed" => agent.speed(number(value, key)?),
                "acceleration" => agent.acceleration(number(value, key)?),
                "priority" => agent.priority(whole(value, key, u8::MAX.into())? as u8),
                "driven" => agent.driven(switch(value, key)?),
                "manualLinks" => agent.manual_links(switch(value, key)?),
                "filter" => agent.filter(filter(value)?),
                _ => return Err(unknown_key("an agent", key)),
            })
        },
    )
}

fn packed(points: impl Iterator<Item = Point>) -> JsValue {
    Float64Array::from(&Vec::from_iter(points.flat_map(<[f64; 3]>::from))[..]).into()
}

impl RawCrowd {
    fn find(&self, id: &JsValue) -> Option<AgentId> {
        self.ids.get(&whole(id, "id", u32::MAX).ok()?).copied()
    }

    fn id(&self, id: &JsValue) -> Outcome<AgentId> {
        self.find(id).ok_or_else(|| Failure::invalid("this crowd has no such agent"))
    }
}

#[wasm_bindgen]
impl RawCrowd {
    #[wasm_bindgen(constructor)]
    pub fn new() -> RawCrowd {
        Self::default()
    }

    pub fn size(&self) -> usize {
        self.crowd.len()
    }

    pub fn add(&mut self, world: &RawWorld, position: &JsValue, options: &JsValue) -> Outcome<u32> {
        let id = self.crowd.add(&world.0, agent(position, options)?)?;
        self.ids_given += 1;
        self.ids.insert(self.ids_given, id);
        Ok(self.ids_given)
    }

    pub fn remove(&mut self, id: &JsValue) -> bool {
        let removed = whole(id, "id", u32::MAX).ok().and_then(|id| self.ids.remove(&id));
        removed.is_some_and(|id| self.crowd.remove(id))
    }

    pub fn set_goal(&mut self, id: &JsValue, goal: &JsValue) -> Outcome<()> {
        Ok(self.crowd.set_goal(self.id(id)?, point(goal, "goal")?)?)
    }

    pub fn stop(&mut self, id: &JsValue) -> Outcome<()> {
        Ok(self.crowd.stop(self.id(id)?)?)
    }

    pub fn set_speed(&mut self, id: &JsValue, speed: &JsValue) -> Outcome<()> {
        Ok(self.crowd.set_speed(self.id(id)?, number(speed, "speed")?)?)
    }

    pub fn move_to(&mut self, world: &RawWorld, id: &JsValue, position: &JsValue) -> Outcome<()> {
        Ok(self.crowd.move_to(&world.0, self.id(id)?, point(position, "position")?)?)
    }

    pub fn finish_crossing(&mut self, id: &JsValue) -> Outcome<()> {
        Ok(self.crowd.finish_crossing(self.id(id)?)?)
    }

    pub fn step(&mut self, world: &RawWorld, seconds: &JsValue) -> Outcome<()> {
        Ok(self.crowd.step(&world.0, number(seconds, "seconds")?)?)
    }

    pub fn get(&self, id: &JsValue) -> JsValue {
        let Some(agent) = self.find(id).and_then(|id| self.crowd.get(id)) else { return JsValue::UNDEFINED };
        let crossing = self.crowd.crossing(agent.id).map(|crossing| {
            object!(kind: crossing.kind.to_string(), from: crossing.from, to: crossing.to, link: crossing.link)
        });
        object!(
            position: agent.position,
            velocity: agent.velocity,
            radius: agent.radius,
            state: agent.state.to_string(),
            goal: agent.goal,
            crossing: crossing,
        )
    }

    pub fn agents(&self) -> JsValue {
        let agents: Vec<_> = self.ids.values().filter_map(|&id| self.crowd.get(id)).collect();
        // Making a string for each agent would take longer than its step.
        let mut names = HashMap::<_, JsValue>::new();
        let states = (agents.iter())
            .map(|agent| names.entry(agent.state).or_insert_with(|| agent.state.to_string().into()).clone());
        object!(
            ids: JsValue::from(Uint32Array::from(&Vec::from_iter(self.ids.keys().copied())[..])),
            positions: packed(agents.iter().map(|agent| agent.position)),
            velocities: packed(agents.iter().map(|agent| agent.velocity)),
            states: list(states),
        )
    }
}
