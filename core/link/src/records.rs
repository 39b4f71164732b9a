//! Tagged records. A reader skips tags that it does not know, which leaves room for more facts.

use alloc::string::String;
use alloc::vec::Vec;

use super::Error;

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn bytes(&mut self, tag: u8, value: &[u8]) {
        self.0.push(tag);
        let mut length = value.len();
        while length >= 0x80 {
            self.0.push(length as u8 | 0x80);
            length >>= 7;
        }
        self.0.push(length as u8);
        self.0.extend(value);
    }

    /// Leaves out an empty value.
    pub fn unless_empty(&mut self, tag: u8, value: impl AsRef<[u8]>) {
        if !value.as_ref().is_empty() {
            self.bytes(tag, value.as_ref());
        }
    }

    pub fn number(&mut self, tag: u8, value: Option<impl Into<u64>>) {
        if let Some(value) = value.map(Into::into) {
            self.bytes(
                tag,
                &value.to_le_bytes()[..8 - value.leading_zeros() as usize / 8],
            );
        }
    }

    /// An item by its place in a list that only grows.
    pub fn choice<T: PartialEq>(&mut self, tag: u8, list: &[T], item: Option<T>) {
        let place = item.and_then(|item| list.iter().position(|it| *it == item));
        self.number(tag, place.map(|it| it as u64));
    }

    /// Four bytes each. Leaves out an empty list.
    pub fn list(&mut self, tag: u8, numbers: &[u32]) {
        self.unless_empty(
            tag,
            Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        );
    }

    pub fn nested(&mut self, tag: u8, write: impl FnOnce(&mut Writer)) {
        let mut inner = Writer::default();
        write(&mut inner);
        self.bytes(tag, &inner.0);
    }
}

pub(super) struct Records<'a>(Vec<(u8, &'a [u8])>);

impl<'a> Records<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Result<Self, Error> {
        let mut records = Vec::new();
        while let Some((&tag, rest)) = bytes.split_first() {
            let last = rest
                .iter()
                .take(4)
                .position(|byte| byte & 0x80 == 0)
                .ok_or(Error::Damaged)?;
            let (digits, rest) = rest.split_at(last + 1);
            let length = digits
                .iter()
                .rev()
                .fold(0, |length, byte| length << 7 | usize::from(byte & 0x7f));
            let (value, rest) = rest.split_at_checked(length).ok_or(Error::Damaged)?;
            records.push((tag, value));
            bytes = rest;
        }
        Ok(Self(records))
    }

    fn all(&self, tag: u8) -> impl Iterator<Item = &'a [u8]> {
        self.0
            .iter()
            .filter(move |record| record.0 == tag)
            .map(|record| record.1)
    }

    pub fn bytes(&self, tag: u8) -> Option<&'a [u8]> {
        self.all(tag).next()
    }

    pub fn text(&self, tag: u8) -> Option<String> {
        self.bytes(tag)
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    pub fn number<T: TryFrom<u64>>(&self, tag: u8) -> Result<Option<T>, Error> {
        let Some(bytes) = self.bytes(tag) else {
            return Ok(None);
        };
        let value = bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte));
        T::try_from(value)
            .ok()
            .filter(|_| bytes.len() <= 8)
            .map(Some)
            .ok_or(Error::Damaged)
    }

    pub fn flag(&self, tag: u8) -> Result<Option<bool>, Error> {
        Ok(self.number::<u32>(tag)?.map(|value| value != 0))
    }

    pub fn choice<T: Copy>(&self, tag: u8, list: &[T]) -> Result<Option<T>, Error> {
        let item = |place: usize| list.get(place).copied().ok_or(Error::Newer);
        self.number(tag)?.map(item).transpose()
    }

    pub fn list(&self, tag: u8) -> Vec<u32> {
        let numbers = self.bytes(tag).unwrap_or_default().as_chunks().0.iter();
        numbers.map(|&it| u32::from_le_bytes(it)).collect()
    }

    pub fn required<T: TryFrom<u64>>(&self, tag: u8) -> Result<T, Error> {
        self.number(tag)?.ok_or(Error::Damaged)
    }

    pub fn each<T>(
        &self,
        tag: u8,
        read: impl Fn(&Records) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.all(tag)
            .map(|bytes| read(&Records::parse(bytes)?))
            .collect()
    }

    pub fn nested<T>(
        &self,
        tag: u8,
        read: impl FnOnce(&Records) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.bytes(tag)
            .map(|bytes| read(&Records::parse(bytes)?))
            .transpose()
    }
}
