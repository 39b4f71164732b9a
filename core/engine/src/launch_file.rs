//! The launch that a build records beside a code object.

use kdscope_model::descriptor::Descriptor;
use kdscope_model::limits;

use super::{ByteSource, decode};

/// Two files of a build, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchFile {
    /// The one that may give a launch.
    pub file: usize,
    /// The code object that it is for.
    pub object: usize,
}

/// The launch in such a file. With none, the occupancy stays the upper bound that it is without one.
pub fn launch_in(bytes: &[u8]) -> Option<Descriptor> {
    let mut packet = kdscope_text::triton_launch(&decode(bytes))?;
    packet.facts.launch.is_of_build = true;
    Some(packet)
}

/// Gives a kernel the launch of its file, if that names it.
pub(super) fn give_launch(packet: Option<&Descriptor>, kernel: &mut Descriptor) {
    if let Some(packet) = packet.filter(|it| it.facts.name == kernel.facts.name) {
        kernel.launch_by(packet);
    }
}

/// As [`launch_in`], from the file's source.
pub fn read_launch(source: &(impl ByteSource + ?Sized)) -> Option<Descriptor> {
    launch_in(
        &source
            .read(0..source.size().min(limits::LAUNCH_FILE_BYTES))
            .ok()?,
    )
}
