//! A child process, from the outside.

use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

/// The leader of a process group of its own, so Ctrl-C does not reach it. Dropping it ends the group.
pub struct Child {
    process: process::Child,
    /// Once it has been waited for, its id may be another process's.
    is_reaped: bool,
    is_frozen: bool,
    keeper: Option<process::Child>,
}

/// A look at a running process.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// What all of its threads have used.
    pub cpu: Duration,
    /// Whether any thread has a core, or is waiting for one.
    pub is_runnable: bool,
    pub threads: usize,
    /// What it holds in RAM, apart from files.
    pub memory: ByteSize,
}

type Job = (Command, Sender<io::Result<process::Child>>);

/// A worker is killed when the thread that started it ends, so one lasting thread starts them all.
static SPAWNER: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    // If there is no thread, `jobs` is dropped and every spawn reports it.
    let _ = std::thread::Builder::new().spawn(move || {
        for (mut command, result) in jobs {
            let spawned = command.spawn();
            drop(command);
            let _ = result.send(spawned);
        }
    });
    sender
});

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Child> {
        command.process_group(0);
        let (sender, result) = mpsc::channel();
        SPAWNER
            .send((command, sender))
            .map_err(|_| io::Error::other("no thread can be started"))?;
        Ok(Child {
            process: result.recv().map_err(io::Error::other)??,
            is_reaped: false,
            is_frozen: false,
            keeper: None,
        })
    }

    /// Has the whole group killed when the referee ends, however that happens. A worker arranges
    /// its own death too, but loses that if it forks, or starts a program from a second thread.
    pub fn tie_to_referee(&mut self) {
        // Its stdin ends when the referee does. A group with a frozen member is then hung up on.
        const KEEPER: &str = "trap '' HUP; read line; kill -KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", KEEPER]).env_clear().process_group(self.pid().as_raw_nonzero().get());
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        self.keeper = shell.spawn().inspect_err(|error| tracing::debug!(%error, "no keeper")).ok();
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn freeze(&mut self) {
        self.is_frozen = !self.is_reaped && kill_process(self.pid(), Signal::STOP).is_ok();
    }

    pub fn thaw(&mut self) {
        if std::mem::take(&mut self.is_frozen) && !self.is_reaped {
            let _ = kill_process(self.pid(), Signal::CONT);
        }
    }

    /// Where the system does not say, it looks asleep, and so is timed by the wall clock.
    pub fn usage(&self) -> Usage {
        super::system::usage(self.pid()).unwrap_or_default()
    }

    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let started = Instant::now();
        while waitid(WaitId::Pid(self.pid()), options)?.is_none() {
            if started.elapsed() > time {
                return Ok(false);
            }
            std::thread::sleep(started.elapsed() / 4);
        }
        Ok(true)
    }

    /// Kills whatever is left. A process that was already dying keeps its own status.
    pub fn end(&mut self) -> Option<ExitStatus> {
        if !std::mem::replace(&mut self.is_reaped, true) {
            let _ = kill_process_group(self.pid(), Signal::KILL);
            let _ = self.process.kill();
            let _ = self.keeper.as_mut().map(process::Child::wait);
        }
        self.process.wait().ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

/// Which of a worker's two streams has something to read.
pub struct Ready {
    pub replied: bool,
    pub printed: bool,
}

/// Waits until either stream can be read, the channel can be written, or the time is up.
pub fn wait_for(
    channel: &UnixStream,
    is_sending: bool,
    printing: Option<&PipeReader>,
    time: Duration,
) -> io::Result<Ready> {
    let wanted = if is_sending { PollFlags::IN | PollFlags::OUT } else { PollFlags::IN };
    let printing_fd = printing.map_or(channel.as_fd(), AsFd::as_fd);
    let mut streams = [PollFd::new(channel, wanted), PollFd::new(&printing_fd, PollFlags::IN)];
    let watched = &mut streams[..1 + usize::from(printing.is_some())];
    match poll(watched, Timespec::try_from(time).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let [replied, printed] =
        streams.map(|stream| !stream.revents().difference(PollFlags::OUT).is_empty());
    Ok(Ready { replied, printed })
}

pub fn set_nonblocking(pipe: &PipeReader) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

pub fn describe_death(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "died of a segmentation fault (SIGSEGV)".to_owned(),
        libc::SIGBUS => "died of a bad memory access (SIGBUS)".to_owned(),
        libc::SIGABRT => "aborted (SIGABRT)".to_owned(),
        libc::SIGFPE => "died of an arithmetic error, such as dividing by zero (SIGFPE)".to_owned(),
        libc::SIGILL | libc::SIGTRAP => "died of an illegal instruction or a trap".to_owned(),
        libc::SIGKILL => "was killed, or closed its channel to the referee".to_owned(),
        other => format!("died of signal {other}"),
    }
}
