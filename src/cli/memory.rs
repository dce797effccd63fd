//! What the process holds and what the machine can spare. A short run never asks.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Taken for the machine's memory where the system does not tell.
const ASSUMED_MEMORY: u64 = 8 << 30;

/// The bytes that the process holds now.
pub(crate) fn held() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// The most bytes that the process has held.
pub(crate) fn peak() -> usize {
    kernel_figure("/proc/self/status", "VmHWM:").map_or_else(held, addressable)
}

/// Half of the memory that is within reach. The other half lets a table double between two looks at the gauge.
pub(crate) fn default_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let free = kernel_figure("/proc/meminfo", "MemAvailable:");
        let machine = free.map_or(ASSUMED_MEMORY, |free| free.saturating_add(held() as u64));
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limits = [control_group_limit(&groups, Path::new("/sys/fs/cgroup")), address_space_limit()];
        addressable(limits.into_iter().flatten().fold(machine, u64::min)) / 2
    })
}

/// A 32-bit process may run on a machine with more memory than it can count.
fn addressable(bytes: u64) -> usize {
    bytes.try_into().unwrap_or(usize::MAX)
}

/// A figure such as `MemAvailable:  1024 kB`, in bytes.
fn kernel_figure(path: &str, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let figure = text.lines().find_map(|line| line.strip_prefix(key))?;
    figure.split_whitespace().next()?.parse::<u64>().ok()?.checked_mul(1024)
}

/// The tightest limit of a container or service that the process runs in. Each line of `groups` is
/// `NUMBER:CONTROLLERS:PATH`; cgroup v2 names no controller, and v1 mounts each in a folder of its own under `root`.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let files = groups.lines().filter_map(|line| {
        let (controllers, own) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        Some(Path::new(own).ancestors().map(move |group| mount.join(group).join(file)))
    });
    files.flatten().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// What `ulimit -v` allows.
#[cfg(all(unix, not(target_os = "openbsd")))]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn address_space_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_from_the_own_group_up() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/jobs/memory.limit_in_bytes", "6000000000"),
            ("memory/jobs/small/memory.limit_in_bytes", "500"),
            ("memory/other/memory.limit_in_bytes", "1"),
            ("user/memory.max", "700"),
            ("user/shell/memory.max", "max"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{limit}\n")).unwrap();
        }
        let limit = |groups| control_group_limit(groups, root.path());
        assert_eq!(limit("5:cpu,cpuacct:/other\n4:memory:/jobs/small\n0::/\n"), Some(500));
        assert_eq!(limit("4:memory:/jobs/unmounted\n"), Some(6_000_000_000));
        assert_eq!(limit("0::/user/shell\n"), Some(700));
        assert_eq!(limit("0::/\n"), None);
    }
}
