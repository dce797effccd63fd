//! A child process and all that it starts, none of which may outlive it or gridspec.

use std::io;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

/// The signal that asked gridspec to end, or 0.
static INTERRUPTION: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Dropping it ends every process in it.
pub(super) struct Family {
    pub(super) head: Child,
}

impl Family {
    pub(super) fn start(command: &mut Command) -> io::Result<Family> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        Ok(Family { head: command.spawn()? })
    }
}

impl Drop for Family {
    // Each call here fails only for a process that has already gone.
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.head),
            rustix::process::Signal::KILL,
        );
        let _ = self.head.kill();
        let _ = self.head.wait();
        #[cfg(target_os = "linux")]
        orphans::end();
    }
}

/// Call before the first child starts. A signal then only raises a flag, so that the child can be ended first.
pub(super) fn prepare() -> io::Result<()> {
    use signal_hook::consts;
    #[cfg(unix)]
    let signals = [consts::SIGINT, consts::SIGTERM, consts::SIGQUIT].into_iter().chain(hangup());
    #[cfg(not(unix))]
    let signals = [consts::SIGINT, consts::SIGTERM];
    for signal in signals {
        signal_hook::flag::register_usize(signal, INTERRUPTION.clone(), signal as usize)?;
    }
    // Shrinking a crash would otherwise dump hundreds of cores.
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?;
    }
    #[cfg(target_os = "linux")]
    orphans::adopt();
    Ok(())
}

/// Unless it is ignored, as under `nohup`, where a long hunt must outlive its terminal. Only Linux tells.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    let signal = signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_none_or(|mask| mask & (1 << (signal - 1)) == 0).then_some(signal)
}

/// The signal that asked gridspec to end, if one has.
pub(crate) fn interruption() -> Option<i32> {
    Some(INTERRUPTION.load(Ordering::Relaxed) as i32).filter(|signal| *signal != 0)
}

/// A process that leaves its group, as a daemon does, escapes the signal to the group. On Linux it can still be caught.
#[cfg(target_os = "linux")]
mod orphans {
    use std::sync::OnceLock;

    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid};

    /// The children that gridspec took over from a process that it replaced. They are not the program's.
    static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

    /// From now on, a descendant whose parent dies becomes a child of this process.
    pub(super) fn adopt() {
        INHERITED.get_or_init(children);
        // Where this is refused, the process group is still ended.
        let _ = set_child_subreaper(Some(getpid()));
    }

    pub(super) fn end() {
        let mut spared = INHERITED.get().cloned().unwrap_or_default();
        // Ending one may orphan others.
        while let Some(orphan) = children().into_iter().find(|child| !spared.contains(child)) {
            if kill_process(orphan, Signal::KILL).and_then(|()| waitpid(Some(orphan), WaitOptions::empty())).is_err() {
                spared.push(orphan);
            }
        }
    }

    fn children() -> Vec<Pid> {
        let listed = std::fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
        listed.unwrap_or_default().split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
    }
}
