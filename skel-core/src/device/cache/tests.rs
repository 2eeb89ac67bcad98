use std::time::Duration;

use tempfile::TempDir;

use super::*;

fn cache(limit: u64) -> (Cache, TempDir) {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("cache");
    (Cache { folder, limit }, parent)
}

#[test]
fn any_changed_byte_or_length_or_key_is_a_miss() {
    let contents = entry::encode("key", b"binary");
    assert_eq!(entry::decode(&contents, "key"), Some(&b"binary"[..]));
    for other in ["ke", "kez", "keyb"] {
        assert_eq!(entry::decode(&contents, other), None);
    }
    for place in 0..contents.len() {
        let mut damaged = contents.clone();
        damaged[place] ^= 1;
        assert_eq!(entry::decode(&damaged, "key"), None);
        assert_eq!(entry::decode(&contents[..place], "key"), None);
    }
    assert_eq!(entry::decode(&[&contents[..], &[0]].concat(), "key"), None);
}

#[test]
fn the_entry_used_longest_ago_goes_and_other_files_stay() -> io::Result<()> {
    let (cache, _parent) = cache(3500);
    for (age, key) in [(30, "a"), (20, "b"), (10, "c")] {
        cache.write(key, || Some(vec![1; 1000]))?;
        let file = File::options().write(true).open(cache.path(key))?;
        file.set_modified(SystemTime::now() - Duration::from_secs(age))?;
    }
    fs::write(cache.folder.join("notes.txt"), [0; 5000])?;
    assert!(cache.read("a").is_some());
    cache.write("d", || Some(vec![1; 1000]))?;
    assert!(cache.write("large", || Some(vec![1; 4000])).is_err());
    assert!(cache.write("refused", || None).is_err());

    let present = ["a", "b", "c", "d"].map(|key| cache.read(key).is_some());
    assert_eq!(present, [true, false, true, true]);
    assert_eq!(fs::read_dir(&cache.folder)?.count(), 4);
    Ok(())
}

#[test]
fn the_drafts_of_a_killed_process_with_the_same_id_are_passed_over() -> io::Result<()> {
    let (cache, _parent) = cache(LIMIT);
    files::create_private(&cache.folder)?;
    for number in 0..200 {
        let name = format!("draft-{}-{number}{SUFFIX}", process::id());
        File::create(cache.folder.join(name))?;
    }
    cache.write("key", || Some(vec![1]))?;
    assert_eq!(cache.read("key"), Some(vec![1]));
    Ok(())
}

#[test]
fn racing_writers_never_show_a_part_of_an_entry() {
    let (cache, _parent) = cache(LIMIT);
    let race = |byte: u8| {
        for _ in 0..20 {
            cache.write("key", || Some(vec![byte; 20_000])).unwrap();
            let binary = cache.read("key").unwrap();
            assert_eq!(binary, vec![binary[0]; 20_000]);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|byte| _ = scope.spawn(move || race(byte))));
    assert_eq!(fs::read_dir(&cache.folder).unwrap().count(), 1);
}
