//! What the host's own callbacks do inside `Baker::poll` is the host's affair.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use clearway::{BakeOptions, Scene};

use super::api::{Baker, Source};
use super::host::{Host, outcome};
use super::wgpu;

/// Starts a bake that `poll` will have to submit passes for.
fn start(host: &Host) -> Baker {
    let (mut baker, mut encoder) = (host.baker(&BakeOptions::new()), host.encoder());
    baker
        .record(&mut encoder, Source::scene(&Arc::new(Scene::occupancy(8, 8, vec![true; 64]).unwrap())))
        .unwrap();
    host.queue.submit([encoder.finish()]);
    baker
}

fn make_a_mistake(device: &wgpu::Device) {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::STORAGE;
    _ = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("the host's"),
        size: 4,
        usage,
        mapped_at_creation: false,
    });
}

/// Makes a mistake each time that wgpu runs callbacks, whether in a poll or in a submission.
fn keep_making_mistakes(host: Arc<Host>, left: Arc<Mutex<u32>>) {
    host.clone().queue.on_submitted_work_done(move || {
        if *left.lock().unwrap() > 0 {
            *left.lock().unwrap() -= 1;
            make_a_mistake(&host.device);
            keep_making_mistakes(host, left);
        }
    });
}

#[test]
fn a8_a_panic_in_the_hosts_callback_reaches_the_host_and_the_bake_goes_on() {
    let Some(host) = Host::new() else { return };
    let mut baker = host.baker(&BakeOptions::new());
    // On an idle queue the callback is due at once. A new scene records nothing, so there is nothing to submit.
    host.queue.submit([]);
    host.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    host.queue.on_submitted_work_done(|| panic!("the host's own"));
    let scene = Arc::new(Scene::occupancy(8, 8, vec![true; 64]).unwrap());
    baker.record(&mut host.encoder(), Source::scene(&scene)).unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| outcome(&mut baker))).unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"the host's own"));
    assert_eq!(outcome(&mut baker).unwrap().clearance([4.0, 4.0]), Ok(4.0));
}

#[test]
fn a8_every_validation_error_in_the_hosts_callbacks_reaches_the_host_and_the_bake_goes_on() {
    const MOST: u32 = 1_000_000;
    let Some(host) = Host::new().map(Arc::new) else { return };
    let (errors, left) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(MOST)));
    let sink = errors.clone();
    host.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        sink.lock().unwrap().push(error.to_string())
    }));
    let mut baker = start(&host);
    keep_making_mistakes(host.clone(), left.clone());
    assert_eq!(outcome(&mut baker).unwrap().clearance([4.0, 4.0]), Ok(4.0));
    let made = MOST - std::mem::take(&mut *left.lock().unwrap());
    host.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let errors = errors.lock().unwrap();
    assert!(
        made > 0 && errors.len() == made as usize && errors.iter().all(|error| error.contains("the host's")),
        "{made}: {errors:?}"
    );
}

/// Of the callbacks that wgpu runs in turn, in polls and submissions alike, every second one panics.
fn keep_panicking(host: Arc<Host>, turns: Arc<Mutex<Option<u32>>>) {
    host.clone().queue.on_submitted_work_done(move || {
        let Some(turn) = turns.lock().unwrap().as_mut().map(|turn| std::mem::replace(turn, *turn + 1)) else {
            return;
        };
        keep_panicking(host, turns);
        if turn % 2 == 1 {
            std::panic::resume_unwind(Box::new(()));
        }
    });
}

#[test]
fn a8_a_bake_outlives_panics_in_its_submissions() {
    let Some(host) = Host::new().map(Arc::new) else { return };
    for first in 0..4 {
        let (mut baker, turns) = (start(&host), Arc::new(Mutex::new(Some(first))));
        keep_panicking(host.clone(), turns.clone());
        let found = std::iter::repeat_with(|| catch_unwind(AssertUnwindSafe(|| outcome(&mut baker))))
            .find_map(Result::ok);
        *turns.lock().unwrap() = None;
        host.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_eq!(found.unwrap().unwrap().clearance([4.0, 4.0]), Ok(4.0));
    }
}

#[test]
fn a8_a_bake_outlives_a_panic_in_a_mapping_that_comes_before_its_own() {
    let Some(host) = Host::new() else { return };
    let (mut baker, mut encoder) = (host.baker(&BakeOptions::new()), host.encoder());
    let (buffer, ground) =
        (host.buffer(&[0; 4], wgpu::BufferUsages::MAP_READ), host.floats([8, 8], &[0.5; 64]));
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| panic!("the host's own"));
    baker.record(&mut encoder, Source::depth(&ground, [[0.0, -1.0, 0.0], [8.0, 1.0, 8.0]])).unwrap();
    host.queue.submit([encoder.finish()]);
    assert!(catch_unwind(AssertUnwindSafe(|| outcome(&mut baker))).is_err());
    assert_eq!(outcome(&mut baker).unwrap().clearance([4.0, 0.0, 4.0]), Ok(4.0));
}
