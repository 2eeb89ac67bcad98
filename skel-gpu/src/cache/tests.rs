use std::time::Duration;

use tempfile::TempDir;

use super::*;

#[cfg(unix)]
fn set_mode(path: &std::path::Path, mode: u32) {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}

fn cache(limit: u64) -> (Cache, TempDir) {
    let parent = tempfile::tempdir().unwrap();
    #[cfg(unix)]
    set_mode(parent.path(), 0o700);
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

#[test]
#[cfg(unix)]
fn nothing_is_read_or_written_where_others_can_write() -> io::Result<()> {
    let (cache, parent) = cache(LIMIT);
    cache.write("key", || Some(vec![1]))?;
    let (entry, folder, parent) = (&*cache.path("key"), &*cache.folder, parent.path());
    for (path, mode, is_private) in [
        (entry, 0o644, true),
        (entry, 0o664, false),
        (entry, 0o646, false),
        (folder, 0o755, true),
        (folder, 0o775, false),
        (folder, 0o757, false),
        (folder, 0o1777, false),
        (parent, 0o1777, true),
        (parent, 0o775, false),
        (parent, 0o757, false),
    ] {
        set_mode(path, mode);
        assert_eq!(cache.read("key").is_some(), is_private, "{path:?} {mode:o}");
        let is_written = cache.write("other", || Some(vec![2])).is_ok();
        assert_eq!(is_written, is_private || path == entry, "{path:?} {mode:o}");
        set_mode(path, 0o700);
    }
    Ok(())
}

#[test]
#[cfg(unix)]
fn links_are_followed_only_from_and_to_private_places() -> io::Result<()> {
    use std::os::unix::fs::symlink;

    let (cache, parent) = cache(LIMIT);
    let at = |path: &str| parent.path().join(path);
    let open = |path| Cache {
        folder: at(path),
        limit: LIMIT,
    };
    cache.write("key", || Some(vec![1]))?;
    open("shared/inside").write("key", || Some(vec![1]))?;
    set_mode(&at("shared"), 0o777);
    for (link, target, is_private) in [
        ("direct", "cache", true),
        ("indirect", "direct/../cache", true),
        ("shared/out", "../cache", false),
        ("through", "shared/out", false),
        ("into", "shared/inside", false),
        ("loop", "loop", false),
    ] {
        symlink(target, at(link))?;
        assert_eq!(open(link).read("key").is_some(), is_private, "{link}");
    }
    fs::rename(cache.path("key"), at("shared/entry"))?;
    symlink(at("shared/entry"), cache.path("key"))?;
    assert_eq!(cache.read("key"), None);
    Ok(())
}

#[test]
#[cfg(unix)]
#[ignore = "skipped: needs root, to give files to another user"]
fn nothing_is_read_from_what_another_user_owns() -> io::Result<()> {
    use std::os::unix::fs::{lchown, symlink};

    let (mut cache, parent) = cache(LIMIT);
    cache.write("key", || Some(vec![1]))?;
    let (entry, link) = (cache.path("key"), parent.path().join("link"));
    let folder = std::mem::replace(&mut cache.folder, link.clone());
    symlink(&folder, &link)?;
    for path in [&entry, &folder, &link, parent.path()] {
        lchown(path, Some(12345), None)?;
        assert_eq!(cache.read("key"), None, "{path:?}");
        lchown(path, Some(0), None)?;
        assert_eq!(cache.read("key"), Some(vec![1]));
    }
    Ok(())
}
