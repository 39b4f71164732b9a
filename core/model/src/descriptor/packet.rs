//! What a dispatch packet asks for, in either of its forms.

use super::Descriptor;
use crate::layout::{EXTENDED, Layout, STANDARD};

/// A packet that launches a kernel. What its input did not give is `None`.
#[derive(Clone, Copy)]
pub struct Packet<'a>(pub &'a Descriptor);

impl<'a> Packet<'a> {
    pub const WORKGROUP: [&'static str; 3] =
        ["workgroup_size_x", "workgroup_size_y", "workgroup_size_z"];
    pub const GRID: [&'static str; 3] = ["grid_size_x", "grid_size_y", "grid_size_z"];
    pub const CLUSTERS: [&'static str; 3] =
        ["cluster_count_x", "cluster_count_y", "cluster_count_z"];
    pub const CLUSTER: [&'static str; 3] = ["cluster_size_x", "cluster_size_y", "cluster_size_z"];
    pub const DIMENSIONS: &'static str = "setup.dimensions";
    pub const LDS: &'static str = "group_segment_size";
    pub const SCRATCH: &'static str = "private_segment_size";
    pub const KERNEL: &'static str = "kernel_object";
    pub const ARGUMENTS: &'static str = "kernarg_address";

    /// `None` for any other layout, and for a packet that launches nothing.
    pub fn of(descriptor: &'a Descriptor) -> Option<Self> {
        let is_dispatch = descriptor.layout() == Layout::DispatchPacket
            && [STANDARD, EXTENDED].contains(&Self(descriptor).variant());
        is_dispatch.then_some(Self(descriptor))
    }

    fn variant(self) -> &'static str {
        (self.0.layout().row().variant)(self.0.bytes())
    }

    pub fn is_extended(self) -> bool {
        self.variant() == EXTENDED
    }

    fn three(self, ids: [&str; 3]) -> Option<[u32; 3]> {
        let [x, y, z] = ids.map(|id| self.0.get(id).map(|it| it as u32));
        Some([x?, y?, z?])
    }

    /// In work-items.
    pub fn workgroup(self) -> Option<[u32; 3]> {
        self.three(Self::WORKGROUP)
    }

    /// In work-groups. A standard packet has clusters of one.
    pub fn cluster(self) -> Option<[u32; 3]> {
        match self.is_extended() {
            true => self.three(Self::CLUSTER),
            false => self.0.get("header.type").map(|_| [1; 3]),
        }
    }

    /// The fields that size the grid.
    pub fn grid_fields(self) -> [&'static str; 3] {
        if self.is_extended() {
            Self::CLUSTERS
        } else {
            Self::GRID
        }
    }

    /// In work-items.
    pub fn grid(self) -> Option<[u64; 3]> {
        let counts = self.three(self.grid_fields())?.map(u64::from);
        if !self.is_extended() {
            return Some(counts);
        }
        let (cluster, workgroup) = (self.cluster()?, self.workgroup()?);
        Some([0, 1, 2].map(|it| counts[it] * u64::from(cluster[it] * workgroup[it])))
    }

    /// How many work-groups the grid has along each axis.
    pub fn workgroups(self) -> Option<[u64; 3]> {
        let (grid, workgroup) = (self.grid()?, self.workgroup()?);
        (!workgroup.contains(&0))
            .then(|| [0, 1, 2].map(|it| grid[it].div_ceil(workgroup[it].into())))
    }

    /// Fixed and dynamic together.
    pub fn lds_bytes(self) -> Option<u32> {
        self.0.get(Self::LDS).map(|it| it as u32)
    }

    /// For each work-item.
    pub fn scratch_bytes(self) -> Option<u32> {
        self.0.get(Self::SCRATCH).map(|it| it as u32)
    }

    /// Where the kernel's descriptor lay in memory.
    pub fn kernel_address(self) -> Option<u64> {
        self.0.get(Self::KERNEL)
    }
}

/// X × Y × Z, or the largest number if that is more.
pub fn volume(sides: [u32; 3]) -> u32 {
    sides.into_iter().fold(1, u32::saturating_mul)
}
