//! Measures the memory of a machine, so that the rewind history can stay under its cap.

use std::rc::Rc;

/// The memory behind one clone: what it alone holds, and the blocks it may share with others.
#[derive(Debug, Default)]
pub struct Footprint {
    pub own_bytes: usize,
    /// Address and size of each block. Clones that list the same address pay for it once.
    pub blocks: Vec<(usize, usize)>,
}

impl Footprint {
    pub fn own(&mut self, bytes: usize) {
        self.own_bytes += bytes;
    }

    pub fn shared<T: ?Sized>(&mut self, block: &Rc<T>, bytes: usize) {
        self.blocks.push((Rc::as_ptr(block).addr(), bytes));
    }

    /// Leaves each block listed once.
    pub fn dedup(&mut self) {
        self.blocks.sort_unstable();
        self.blocks.dedup_by_key(|(address, _)| *address);
    }

    /// All the memory, whoever else shares it.
    pub fn into_bytes(mut self) -> usize {
        self.dedup();
        self.own_bytes + self.blocks.iter().map(|(_, bytes)| bytes).sum::<usize>()
    }
}
