//! The parts that only Linux offers.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Pid, Signal, getppid, set_parent_process_death_signal};

use super::Usage;
pub(super) use super::confine::confine;
pub use super::confine::confinement_gap;

/// Still this very program if the file is replaced during a run.
pub fn own_executable() -> &'static Path {
    Path::new("/proc/self/exe")
}

/// Has the kernel kill this process when the referee ends, however that happens.
pub fn die_with(referee: i32) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    // SAFETY: the name is a C string of under 16 bytes.
    unsafe { libc::prctl(libc::PR_SET_NAME, c"tt-worker".as_ptr()) };
    if Pid::as_raw(getppid()) == referee {
        Ok(())
    } else {
        Err(io::Error::other("the referee has gone"))
    }
}

/// Whatever `tt`'s own parent left open is not the strategy's to use.
pub(super) fn close_inherited_files() {
    // SAFETY: this is the first thing that a worker does, so nothing in it owns these descriptors.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
}

pub(super) fn limit_memory(set_data_limit: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    set_data_limit()
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"tt", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// Sealed, so that a worker cannot shrink it and make the referee's mapping fault.
pub(super) fn fixed_size_memory(bytes: u64) -> io::Result<File> {
    let file = memory_file()?;
    file.set_len(bytes)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
    Ok(file)
}

/// A library that nobody can change while it is loaded.
pub struct PrivateLibrary {
    path: PathBuf,
    _file: File,
}

impl PrivateLibrary {
    pub fn copy(bytes: &mut impl Read) -> io::Result<PrivateLibrary> {
        let mut file = memory_file()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 16, bytes), &mut file)?;
        fcntl_add_seals(
            &file,
            SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE | SealFlags::SEAL,
        )?;
        Ok(PrivateLibrary {
            path: format!("/proc/self/fd/{}", file.as_raw_fd()).into(),
            _file: file,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub(super) fn usage(pid: Pid) -> Option<Usage> {
    let is_runnable = |thread: &fs::DirEntry| {
        // The state follows the thread's name, which is in brackets and can hold anything.
        let stat = fs::read(thread.path().join("stat")).unwrap_or_default();
        stat.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" R"))
    };
    let threads: Vec<_> =
        fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero())).ok()?.flatten().collect();
    Some(Usage {
        is_runnable: threads.iter().any(is_runnable),
        threads: threads.len(),
        cpu: cpu_time(pid)?,
        memory: own_memory(pid).unwrap_or_default(),
    })
}

fn own_memory(pid: Pid) -> Option<ByteSize> {
    let sizes = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_nonzero())).ok()?;
    let mut pages = sizes.split(' ').skip(1).map(|pages| pages.parse::<u64>().ok());
    let (resident, of_files) = (pages.next()??, pages.next()??);
    Some(ByteSize(resident.saturating_sub(of_files) * rustix::param::page_size() as u64))
}

fn cpu_time(pid: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call only writes to the local that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_nonzero().get(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
