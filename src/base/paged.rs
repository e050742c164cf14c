//! A list whose clones share their pages until one is written to.

use std::ops::{Index, IndexMut};

// Unlike the standard one, it needs no atomic write to find that a page is not shared.
use triomphe::Arc;

/// A `Vec` or a [`Paged`].
pub trait List<T>: IndexMut<usize, Output = T> {
    fn count(&self) -> usize;
}

/// `N` items to a page. A few kilobytes make both a clone and a first write cheap.
#[derive(Clone, Debug, Default)]
pub struct Paged<T, const N: usize = 1024> {
    pages: Vec<Arc<[T; N]>>,
    len: usize,
}

impl<T: Clone + Default, const N: usize> Paged<T, N> {
    /// It takes one page of memory until it is written to.
    pub fn filled(value: T, len: usize) -> Self {
        Self { pages: vec![Arc::new(std::array::from_fn(|_| value.clone())); len.div_ceil(N)], len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, value: T) {
        let index = self.len;
        if index == self.pages.len() * N {
            self.pages.push(Arc::new(std::array::from_fn(|_| T::default())));
        }
        self.len += 1;
        self[index] = value;
    }

    /// Pushes a value until there are at least this many items.
    pub fn grow(&mut self, len: usize, value: T) {
        (self.len..len).for_each(|_| self.push(value.clone()));
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter()).take(self.len)
    }

    pub fn to_vec(&self) -> Vec<T> {
        let mut items = Vec::with_capacity(self.pages.len() * N);
        self.pages.iter().for_each(|page| items.extend_from_slice(&page[..]));
        items.truncate(self.len);
        items
    }
}

impl<T: Clone + Default, const N: usize> From<Vec<T>> for Paged<T, N> {
    fn from(items: Vec<T>) -> Self {
        let page = |items: &[T]| {
            let padded = || std::array::from_fn(|index| items.get(index).cloned().unwrap_or_default());
            Arc::new(items.first_chunk().cloned().unwrap_or_else(padded))
        };
        Self { pages: items.chunks(N).map(page).collect(), len: items.len() }
    }
}

impl<T: Clone + Default + PartialEq, const N: usize> PartialEq for Paged<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T, const N: usize> Index<usize> for Paged<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / N][index % N]
    }
}

impl<T: Clone, const N: usize> IndexMut<usize> for Paged<T, N> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let page = &mut self.pages[index / N];
        if !page.is_unique() {
            unshare(page);
        }
        &mut Arc::get_mut(page).expect("the page was just copied")[index % N]
    }
}

#[cold]
#[inline(never)]
fn unshare<T: Clone>(page: &mut Arc<T>) {
    Arc::make_mut(page);
}

impl<T> List<T> for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }
}

impl<T: Clone, const N: usize> List<T> for Paged<T, N> {
    fn count(&self) -> usize {
        self.len
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_copies_one_page_and_leaves_the_clone_alone() {
        let first: Paged<u32, 4> = (0..10).collect::<Vec<_>>().into();
        let mut second = first.clone();
        second[5] = 50;
        let shared = first.pages.iter().zip(&second.pages).map(|(a, b)| Arc::ptr_eq(a, b));
        assert_eq!(shared.collect::<Vec<_>>(), [true, false, true]);
        second.grow(13, 7);
        assert_eq!(first.to_vec(), (0..10).collect::<Vec<_>>());
        assert_eq!(second.to_vec(), [0, 1, 2, 3, 4, 50, 6, 7, 8, 9, 7, 7, 7]);
    }
}
