//! Runs the city in a window.

use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::game::{Game, Tally};
use crate::renderer::Renderer;
use crate::{Outcome, open_device, wgpu};

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    game: Game,
    last_frame: Instant,
}

struct App {
    screen: Option<Screen>,
    outcome: Outcome<()>,
    seconds_left: f32,
}

pub fn run(seconds: Option<u32>) -> Outcome<Tally> {
    let mut app = App {
        screen: None,
        outcome: Ok(()),
        seconds_left: seconds.map_or(f32::INFINITY, |seconds| seconds as f32),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome.map(|()| app.screen.map(|screen| screen.game.tally).unwrap_or_default())
}

impl Screen {
    fn open(events: &ActiveEventLoop) -> Outcome<Self> {
        let wanted = Window::default_attributes()
            .with_title("Clearway city")
            .with_inner_size(LogicalSize::new(1280, 768));
        let (window, instance) = (Arc::new(events.create_window(wanted)?), wgpu::Instance::default());
        let surface = instance.create_surface(window.clone())?;
        let (adapter, device, queue) = open_device(&instance, Some(&surface))?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to this window")?;
        config.format = config.format.add_srgb_suffix();
        surface.configure(&device, &config);
        let game = Game::new(Renderer::new(device, queue, config.format))?;
        Ok(Self { window, surface, config, game, last_frame: Instant::now() })
    }

    /// Returns the seconds that passed in the city.
    fn redraw(&mut self) -> Outcome<f32> {
        self.window.request_redraw();
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let fits = size == [self.config.width, self.config.height];
        let Some(wgpu::CurrentSurfaceTexture::Success(image)) =
            fits.then(|| self.surface.get_current_texture())
        else {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.game.renderer.device, &self.config);
            return Ok(0.0);
        };
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(0.1);
        self.game.frame(seconds, Some(&image.texture))?;
        self.game.renderer.queue.present(image);
        Ok(seconds)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = Screen::open(events).map(|screen| self.screen = Some(screen));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.screen) {
            (WindowEvent::CloseRequested, _) => self.seconds_left = 0.0,
            (WindowEvent::RedrawRequested, Some(screen)) => {
                self.outcome = screen.redraw().map(|seconds| self.seconds_left -= seconds)
            }
            _ => (),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.outcome.is_err() || self.seconds_left <= 0.0 {
            events.exit();
        }
    }
}
