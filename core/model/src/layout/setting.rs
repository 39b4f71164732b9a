/// What a field decides, whatever its layout calls it and wherever it keeps it.
///
/// The analyses ask for these, never for names, so they work on any layout whose rows say what they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Vgprs,
    Sgprs,
    /// The compiler's exact count, where the layout notes it.
    UsedVgprs,
    UsedSgprs,
    AccumOffset,
    SharedVgprs,
    DynamicVgprs,
    Lds,
    /// Scratch bytes for a lane.
    Scratch,
    /// Scratch bytes for a wave.
    WaveScratch,
    ScratchOn,
    DynamicStack,
    Kernarg,
    UserSgprs,
    /// The user input that passes a buffer resource for scratch.
    ScratchBuffer,
    /// The user input from which code sets up flat scratch.
    FlatScratch,
    /// The user inputs that pass the addresses of the dispatch packet and of the queue.
    DispatchPointer,
    QueuePointer,
    /// The user input that passes the address of the arguments.
    KernargPointer,
    PreloadLength,
    PreloadOffset,
    GroupIdX,
    GroupIdY,
    GroupIdZ,
    GroupInfo,
    ItemIds,
    /// One input of a pixel shader.
    PixelInput {
        vgprs: u8,
    },
    Wave32,
    /// The lanes as a power of two, which `amd_kernel_code_t` has beside the flag.
    WaveSize,
    WgpMode,
    TgSplit,
    NamedBarriers,
    Denormals,
    Entry,
    Prefetch,
}

impl Setting {
    pub const GROUP_IDS: [Self; 3] = [Self::GroupIdX, Self::GroupIdY, Self::GroupIdZ];
}
