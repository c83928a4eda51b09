//! The memory limits of Linux control groups, which containers, systemd and Slurm set.
//!
//! The kernel kills a process when its own group or any group above it runs out of memory.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The names that one version of the cgroup interface uses.
struct Version {
    file_system: &'static str,
    /// Version 1 has a tree for each controller. Version 2 has one tree, which has no name.
    controller: &'static str,
    usual_mount_point: &'static str,
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The entries of `memory.stat` that count caches, which the kernel frees before it kills.
    reclaimable: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        usual_mount_point: "sys/fs/cgroup/memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        reclaimable: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        usual_mount_point: "sys/fs/cgroup",
        // Above `memory.high` a process is not killed, but it is slowed almost to a stop.
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        reclaimable: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// How many more bytes the tightest limit on this process allows, if it has any limit.
/// `root` is the folder that holds `proc` and `sys`.
pub fn available(root: &Path) -> Option<u64> {
    let memberships = read(&root.join("proc/self/cgroup"));
    let mounts = read(&root.join("proc/self/mountinfo"));
    let mut amounts = Vec::new();
    for version in &VERSIONS {
        let own = version.own_group(&memberships);
        let (mount_point, own) = version.find_mount(&mounts, own);
        let groups = own.ancestors().map(|group| mount_point.join(group));
        amounts.extend(groups.filter_map(|group| version.available_in(&root.join(group))));
    }
    amounts.into_iter().min()
}

impl Version {
    fn is_among(&self, controllers: &str) -> bool {
        controllers.split(',').any(|name| name == self.controller)
    }

    /// Each line of `/proc/self/cgroup` is `ID:CONTROLLERS:PATH`.
    fn own_group<'a>(&self, memberships: &'a str) -> &'a Path {
        let path = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            self.is_among(controllers).then_some(path)
        });
        Path::new(path.unwrap_or("/"))
    }

    /// Where the tree is mounted, and the path from there to the group `own`. Both are relative.
    /// A container often mounts only the part of the tree that starts at its own group.
    fn find_mount(&self, mounts: &str, own: &Path) -> (PathBuf, PathBuf) {
        // A line is `ID PARENT DEVICE SUBTREE MOUNT-POINT ... - FILE-SYSTEM SOURCE OPTIONS`.
        let parse = |line: &str| {
            let (mount, source) = line.split_once(" - ")?;
            let (mut mount, mut source) = (mount.split(' '), source.split(' '));
            let is_ours = source.next()? == self.file_system
                && (self.controller.is_empty() || self.is_among(source.nth(1)?));
            let (subtree, mount_point) = (unescape(mount.nth(3)?), unescape(mount.next()?));
            let below = own.strip_prefix(subtree).ok().filter(|_| is_ours)?;
            Some((relative(mount_point.as_ref()), relative(below)))
        };
        // The mount that is nearest the top of the tree shows the most ancestors.
        let found = mounts.lines().filter_map(parse);
        let found = found.max_by_key(|(_, below)| below.components().count());
        found.unwrap_or_else(|| (self.usual_mount_point.into(), relative(own)))
    }

    fn available_in(&self, group: &Path) -> Option<u64> {
        // A group with no limit says `max`, or in version 1 gives a huge number.
        let number = |file: &str| read(&group.join(file)).trim().parse::<u64>().ok();
        let stats = read(&group.join("memory.stat"));
        let stat = |name: &str| {
            let mut lines = stats.lines();
            lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
        };
        let limits = self.limit_files.iter().filter_map(|file| number(file));
        // Version 1 also tells the limit of ancestors that are hidden from a container.
        let limit = limits.chain(stat("hierarchical_memory_limit")).min()?;
        let caches = self.reclaimable.iter().filter_map(|name| stat(name));
        let used = caches.fold(number(self.usage_file).unwrap_or(0), u64::saturating_sub);
        Some(limit.saturating_sub(used))
    }
}

/// A file that cannot be read counts as empty, since most systems have none of these files.
fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn relative(path: &Path) -> PathBuf {
    let is_name = |part: &Component<'_>| matches!(part, Component::Normal(_));
    path.components().filter(is_name).collect()
}

/// The list of mounts writes white space and backslashes in octal.
fn unescape(field: &str) -> String {
    let escapes = [
        (r"\040", " "),
        (r"\011", "\t"),
        (r"\012", "\n"),
        (r"\134", "\\"),
    ];
    let replace = |text: String, (code, plain)| text.replace(code, plain);
    escapes.into_iter().fold(field.to_owned(), replace)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    const V2_MOUNT: &str = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n\
        30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    /// What is available to a process with these memberships and mounts, given `files` below `sys/fs`.
    fn available(memberships: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/self/cgroup", memberships);
        write("proc/self/mountinfo", mounts);
        for (path, text) in files {
            write(&format!("sys/fs/{path}"), text);
        }
        super::available(root.path())
    }

    #[test]
    fn the_tightest_of_the_own_group_and_its_ancestors_wins() {
        let with = |slice_max, job_max| {
            let files = [
                ("cgroup/user.slice/memory.max", slice_max),
                ("cgroup/user.slice/memory.current", "700"),
                ("cgroup/user.slice/job:1/memory.max", job_max),
                ("cgroup/user.slice/job:1/memory.current", "100"),
                ("cgroup/user.slice/job:1/step/memory.max", "max"),
                ("cgroup/user.slice/another/memory.max", "1"),
            ];
            available("0::/user.slice/job:1/step", V2_MOUNT, &files)
        };
        assert_eq!(with("max", "max"), None);
        assert_eq!(with("max", "500"), Some(400));
        assert_eq!(with("9000", "500"), Some(400));
        assert_eq!(with("1000", "500"), Some(300));
    }

    #[test]
    fn a_full_group_has_nothing_available() {
        for (limit, usage) in [("max", "500"), ("max", "600"), ("high", "500")] {
            let limit = format!("cgroup/memory.{limit}");
            let files = [(&*limit, "500"), ("cgroup/memory.current", usage)];
            assert_eq!(available("0::/", V2_MOUNT, &files), Some(0));
        }
    }

    #[test]
    fn the_page_cache_is_available_but_shared_memory_is_not() {
        let stat = "anon 400\nfile 550\nshmem 250\ninactive_file 200\nactive_file 100\n\
            slab_reclaimable 30\nslab_unreclaimable 20";
        let files = [
            ("cgroup/job/memory.max", "1000"),
            ("cgroup/job/memory.current", "1000"),
            ("cgroup/job/memory.stat", stat),
        ];
        assert_eq!(available("0::/job", V2_MOUNT, &files), Some(330));
    }

    #[test]
    fn version_1_is_read_beside_version_2() {
        let memberships = "5:cpu,cpuacct:/other\n4:blkio,memory:/slurm/job\n0::/other";
        let mounts = "31 30 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n\
            32 30 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n\
            33 30 0:29 / /sys/fs/my\\040groups rw - cgroup cgroup rw,blkio,memory";
        let unlimited = "9223372036854771712";
        let stat = "inactive_file 1\ntotal_inactive_file 50\ntotal_active_file 25";
        let files = [
            ("my groups/memory.limit_in_bytes", unlimited),
            ("my groups/other/memory.limit_in_bytes", "1"),
            ("my groups/slurm/memory.limit_in_bytes", "1000"),
            ("my groups/slurm/memory.usage_in_bytes", "600"),
            ("my groups/slurm/memory.stat", stat),
            ("my groups/slurm/job/memory.limit_in_bytes", unlimited),
        ];
        assert_eq!(available(memberships, mounts, &files), Some(475));
    }

    #[test]
    fn a_container_sees_only_its_own_part_of_the_tree() {
        let mounts = "33 30 0:29 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory";
        let with = |file| available("4:memory:/docker/a/job", mounts, &[file]);
        let own_limit = ("cgroup/memory/job/memory.limit_in_bytes", "800");
        assert_eq!(with(own_limit), Some(800));
        let hidden_limit = ("cgroup/memory/memory.stat", "hierarchical_memory_limit 900");
        assert_eq!(with(hidden_limit), Some(900));
    }

    #[test]
    fn missing_or_garbled_files_are_passed_over() {
        assert_eq!(available("", "", &[]), None);
        let files = [
            ("cgroup/memory.max", "-1"),
            ("cgroup/job/memory.max", "500"),
            ("cgroup/job/memory.stat", "active_file lots"),
        ];
        assert_eq!(available("junk\n0::/job", "junk - ", &files), Some(500));
    }
}
