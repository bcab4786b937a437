//! Maps the [`Page`] into both processes.

use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, OwnedFd};

use memmap2::{MmapOptions, MmapRaw};

use crate::host::page::Page;

pub(in crate::host) struct SharedPage(MmapRaw);

impl SharedPage {
    /// A zeroed page, and the descriptor with which a worker maps it too.
    pub fn create() -> io::Result<(SharedPage, OwnedFd)> {
        let file = super::system::fixed_size_memory(size_of::<Page>() as u64)?;
        Ok((SharedPage::map(&file)?, file.into()))
    }

    pub(super) fn map(descriptor: &impl AsRawFd) -> io::Result<SharedPage> {
        MmapOptions::new().len(size_of::<Page>()).map_raw(descriptor).map(SharedPage)
    }
}

impl Deref for SharedPage {
    type Target = Page;

    fn deref(&self) -> &Page {
        // SAFETY: the mapping is page-aligned, as large as a `Page`, and lives as long as `self`.
        // A `Page` is all atomic integers, so any contents and any concurrent writes are valid.
        unsafe { &*self.0.as_ptr().cast() }
    }
}
