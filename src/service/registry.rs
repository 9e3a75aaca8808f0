//! The studies in memory. Past the memory budget, those unused for longest are dropped until next needed.

use std::{ops::Deref, sync::Arc};

use hashlink::LinkedHashMap;
use parking_lot::Mutex;

use super::live::Live;

pub struct Registry {
    budget: usize,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    /// Least recently used first.
    entries: LinkedHashMap<String, Entry>,
    bytes: usize,
}

struct Entry {
    live: Arc<Live>,
    users: usize,
    bytes: usize,
}

/// Keeps a study in memory, so that all who use its name meet at the same [`Live`].
pub struct Held {
    live: Arc<Live>,
    registry: Arc<Registry>,
}

impl Registry {
    /// Studies get a third of the memory. The allocator cannot put a large factor where many small trials
    /// were freed, so the process can take twice what they do, and work in progress needs the rest.
    pub fn new(memory: usize) -> Arc<Self> {
        Arc::new(Self { budget: memory / 3, contents: Mutex::default() })
    }

    pub fn hold(self: &Arc<Self>, name: &str) -> Held {
        let mut contents = self.contents.lock();
        let vacant = || Entry { live: Arc::new(Live::new(name)), users: 0, bytes: 0 };
        let entry = contents.entries.entry(name.into()).or_insert_with(vacant);
        entry.users += 1;
        Held { live: entry.live.clone(), registry: self.clone() }
    }

    /// How many studies are in memory, and an estimate of their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let contents = self.contents.lock();
        (contents.entries.len(), contents.bytes)
    }

    /// Returns what was evicted, so that it is freed outside the lock.
    fn release(&self, live: &Live) -> Vec<Entry> {
        let Contents { entries, bytes } = &mut *self.contents.lock();
        let Some(entry) = entries.to_back(&live.name) else { return Vec::new() };
        let loaded = live.bytes();
        *bytes -= entry.bytes;
        (entry.users, entry.bytes) = (entry.users - 1, loaded.unwrap_or(0));
        *bytes += entry.bytes;
        if entry.users == 0 && loaded.is_none() {
            entries.pop_back();
        }
        // A study that exceeds the budget on its own is spared, or each of its calls would load it again.
        let is_spared = |name: &String, entry: &Entry| entry.users > 0 || (self.budget > 0 && *name == live.name);
        let mut evicted = Vec::new();
        while *bytes > self.budget {
            let Some((name, _)) = entries.iter().find(|(name, entry)| !is_spared(name, entry)) else { break };
            let name = name.clone();
            evicted.extend(entries.remove(&name).inspect(|entry| *bytes -= entry.bytes));
        }
        evicted
    }
}

impl Deref for Held {
    type Target = Live;

    fn deref(&self) -> &Live {
        &self.live
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.registry.release(&self.live);
    }
}
