//! `.nav` files: the same at any thread count, whole after loading, and harmless when damaged.

use clearway::{Backend, BakeOptions, Map, View};

use crate::support::soup::Soup;
use crate::support::{ROUTES, damage, has_adapter, radius};

const COURTYARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj");

fn small_map() -> Map {
    Soup::default()
        .floor([0.0, 6.0], [0.0, 5.0], 0.0)
        .ramp([1.0, 4.0], [1.0, 2.0], [0.0, 2.0])
        .floor([4.0, 6.0], [1.0, 4.0], 2.0)
        .bake(0.25)
}

#[test]
fn bytes_do_not_depend_on_threads_or_backend() {
    let bytes = |threads: usize, backend: Backend| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            clearway::bake_file(COURTYARD, &BakeOptions::new().backend(backend)).unwrap().to_bytes()
        })
    };
    let backends =
        [Backend::Cpu, Backend::Gpu].into_iter().filter(|&backend| backend == Backend::Cpu || has_adapter());
    let expected = bytes(1, Backend::Cpu);
    assert!(
        backends
            .flat_map(|backend| [1, 2, 7].map(|threads| bytes(threads, backend)))
            .all(|bytes| bytes == expected)
    );
}

#[test]
fn a_loaded_map_is_the_map_that_was_saved() {
    let (map, folder) = (small_map(), tempfile::tempdir().unwrap());
    map.save(folder.path().join("small.nav")).unwrap();
    let loaded = Map::load(folder.path().join("small.nav")).unwrap();
    assert_eq!(loaded.to_bytes(), map.to_bytes());
    for query in ROUTES.map(|route| radius(0.2).route(route).corridor(true)) {
        let [saved, loaded] =
            [&map, &loaded].map(|map| map.path([5.0, 0.0, 3.0], [5.0, 2.0, 3.0], &query).unwrap());
        assert_eq!(saved, loaded);
    }
}

#[test]
#[cfg(unix)]
fn saving_over_a_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o640)).unwrap();
    small_map().save(&file).unwrap();
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_read_only_file_is_not_saved_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut permissions = std::fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    assert!(small_map().save(&file).unwrap_err().to_string().contains("read-only"));
    assert_eq!(std::fs::read(&file).unwrap(), b"");
}

#[test]
#[cfg(unix)]
fn a_save_follows_links_to_a_file_that_is_not_there_yet() {
    let (map, folder) = (small_map(), tempfile::tempdir().unwrap());
    let named = |name: &str| folder.path().join(name);
    std::fs::create_dir(named("maps")).unwrap();
    for (link, target) in
        [("now.nav", "maps/next.nav"), ("maps/next.nav", "v2.nav"), ("loop.nav", "loop.nav")]
    {
        std::os::unix::fs::symlink(target, named(link)).unwrap();
    }
    map.save(named("now.nav")).unwrap();
    assert_eq!(std::fs::read(named("maps/v2.nav")).unwrap(), map.to_bytes());
    assert!(map.save(named("loop.nav")).is_err());
    assert!(["now.nav", "maps/next.nav", "loop.nav"].iter().all(|link| named(link).is_symlink()));
}

#[test]
fn a_save_clears_what_a_killed_one_left_and_spares_those_under_way() {
    let (map, folder) = (small_map(), tempfile::tempdir().unwrap());
    let files = [".clearway-killed.part", ".clearway-busy.part", "download.part"]
        .map(|name| folder.path().join(name));
    let [_, busy, _] = files.each_ref().map(|file| std::fs::File::create(file).unwrap());
    busy.lock().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| map.save(folder.path().join("a.nav")).unwrap()));
        }
    });
    assert_eq!(files.map(|file| file.exists()), [false, true, true]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn truncations_flips_and_newer_versions_are_refused() {
    let bytes = small_map().to_bytes();
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        assert!(Map::from_bytes(&bytes[..index]).is_err() && Map::from_bytes(&flipped).is_err());
    }
    let newer = [&bytes[..8], &[9, 0, 0, 0], &bytes[12..]].concat();
    assert!(Map::from_bytes(&newer).unwrap_err().to_string().contains("version 9"));
}

#[test]
fn damage_under_a_repaired_checksum_gives_an_error_or_a_safe_map() {
    damage_leaves_an_error_or_a_safe_map(include_bytes!("../fixtures/corridors.nav"));
    damage_leaves_an_error_or_a_safe_map(&damage::inflated(&small_map().to_bytes()));
}

fn damage_leaves_an_error_or_a_safe_map(bytes: &[u8]) {
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(9), 0);
    for _ in 0..3000 {
        let mut damaged = bytes[..bytes.len() - 4].to_vec();
        let index = random.usize(24..damaged.len());
        damaged[index] = if random.bool() { random.u8(..) } else { damaged[index] ^ 1 };
        damaged.extend(crc32fast::hash(&damaged).to_le_bytes());
        let Ok(map) = Map::from_bytes(&damaged) else { continue };
        loaded += 1;
        for query in ROUTES.map(|route| radius(0.2).route(route).partial(true).corridor(true)) {
            let _ = map.path([5.0, 0.0, 3.0], [5.0, 2.0, 3.0], &query);
        }
        let _ = (
            map.trace([0.5, 0.0, 0.5], [9.0, 0.0, 4.0], &radius(0.0)),
            map.graph(),
            map.sketch(&View::new().pixels(16)),
        );
    }
    assert!((100..2500).contains(&loaded), "{loaded} loaded");
}
