//! A copy of a board's memory, which shares most of its bytes with other copies.

use std::sync::Arc;

const PAGE_BYTES: usize = 256;
/// A copy that differs from its base in more than one page in this many becomes a base itself.
const MOST_CHANGED_SHARE: usize = 5;

#[derive(Clone)]
pub struct Image {
    base: Arc<[u8]>,
    /// The pages that differ from the base's, by their numbers.
    changes: Arc<[(u16, [u8; PAGE_BYTES])]>,
}

impl Image {
    /// `memory` is whole pages. It takes less room the more it resembles `like`.
    pub fn new(memory: &[u8], like: Option<&Self>) -> Self {
        let pages = memory.as_chunks::<PAGE_BYTES>().0;
        let sharing = |Self { base, .. }: &Self| {
            let pairs = (0..).zip(pages.iter().zip(base.as_chunks().0));
            let changed: Vec<u16> = pairs.filter(|(_, (a, b))| a != b).map(|it| it.0).collect();
            let is_alike =
                base.len() == memory.len() && changed.len() * MOST_CHANGED_SHARE <= pages.len();
            let changes = changed.into_iter().map(|page| (page, pages[usize::from(page)]));
            is_alike.then(|| Self { base: base.clone(), changes: changes.collect() })
        };
        like.and_then(sharing).unwrap_or_else(|| Self { base: memory.into(), changes: [].into() })
    }

    pub fn copy_to(&self, memory: &mut [u8]) {
        memory.copy_from_slice(&self.base);
        let pages = memory.as_chunks_mut().0;
        self.changes.iter().for_each(|(page, bytes)| pages[usize::from(*page)] = *bytes);
    }
}
