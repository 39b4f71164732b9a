//! Places the parts of a file when some change their size, and moves as little as it can.

/// A range of the file.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub old_offset: u64,
    pub old_size: u64,
    pub offset: u64,
    pub size: u64,
    /// The alignment that it needs if it may move.
    pub alignment: Option<u64>,
    /// Notes that touch must go on touching, as a `PT_NOTE` segment is read without gaps.
    pub is_note: bool,
    /// The index of the section that it is.
    pub section: Option<usize>,
}

impl Block {
    pub fn fixed(offset: u64, size: u64) -> Self {
        Self {
            old_offset: offset,
            old_size: size,
            offset,
            size,
            alignment: None,
            is_note: false,
            section: None,
        }
    }

    pub fn old_end(&self) -> u64 {
        self.old_offset + self.old_size
    }

    pub fn end(&self) -> u64 {
        self.offset + self.size
    }

    /// The new value of an address that lay in it.
    pub fn moved(&self, address: u64) -> u64 {
        address
            .wrapping_add(self.offset)
            .wrapping_sub(self.old_offset)
    }

    pub fn is_changed(&self) -> bool {
        (self.offset, self.size) != (self.old_offset, self.old_size)
    }
}

/// Gives each block its new offset, or returns `None` if they do not fit in `file_size`. They keep their order.
pub(super) fn place(blocks: &mut [Block], file_size: u64) -> Option<()> {
    // A block that grew pushes those behind it into the gaps.
    let mut previous = Block::fixed(0, 0);
    for block in blocks.iter_mut() {
        let touches = previous.is_note && block.is_note && previous.old_end() == block.old_offset;
        if let Some(alignment) = block.alignment {
            let earliest = previous.end().next_multiple_of(alignment);
            if touches || earliest > block.offset {
                block.offset = earliest;
            }
        }
        previous = *block;
    }
    // Whatever ran into a fixed block is pushed back, into the gaps before it.
    let mut limit = file_size;
    for block in blocks.iter_mut().rev() {
        if block.end() > limit {
            let alignment = block.alignment?;
            block.offset = limit.checked_sub(block.size)? / alignment * alignment;
        }
        limit = block.offset;
    }
    Some(())
}
