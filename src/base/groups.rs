//! Many short lists in two flat arrays.

/// Items grouped by a dense key, each group in the order given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Sorts `(key, item)` pairs by counting. Every key must be below `count`.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items = vec![T::default(); starts[count + 1] as usize];
        pairs.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// Takes items that are already grouped. `starts` has each group's first index, and then the total.
    pub fn from_parts(starts: Vec<u32>, items: Vec<T>) -> Self {
        Self { starts, items }
    }

    /// Every item, group by group.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// How many items come before a group. The key may be one past the last.
    pub fn start(&self, key: u32) -> u32 {
        self.starts[key as usize]
    }

    pub fn get(&self, key: u32) -> &[T] {
        &self.items[self.start(key) as usize..self.start(key + 1) as usize]
    }

    /// A copy with other groups in place of those of some keys.
    pub fn replacing(&self, keys: std::ops::Range<u32>, groups: &[Vec<T>]) -> Self {
        let [first, last] = [keys.start, keys.end].map(|key| self.start(key));
        let mut starts = self.starts[..=keys.start as usize].to_vec();
        groups.iter().for_each(|group| starts.push(starts[starts.len() - 1] + group.len() as u32));
        let end = starts[starts.len() - 1];
        starts.extend(self.starts[keys.end as usize + 1..].iter().map(|start| start - last + end));
        let items = [&self.items[..first as usize], &groups.concat(), &self.items[last as usize..]].concat();
        Self { starts, items }
    }

    pub fn sort_each_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K + Sync)
    where
        T: Send,
    {
        sort_groups(&self.starts, &mut self.items, &key);
    }
}

/// `items` begin at the first of `starts`.
fn sort_groups<T: Send, K: Ord>(starts: &[u32], items: &mut [T], key: &(impl Fn(&T) -> K + Sync)) {
    const GROUPS_PER_TASK: usize = 1 << 14;
    let offset = |start: u32| (start - starts[0]) as usize;
    if starts.len() > GROUPS_PER_TASK {
        let middle = starts.len() / 2;
        let (early, late) = items.split_at_mut(offset(starts[middle]));
        rayon::join(
            || sort_groups(&starts[..=middle], early, key),
            || sort_groups(&starts[middle..], late, key),
        );
    } else {
        starts
            .windows(2)
            .for_each(|bounds| items[offset(bounds[0])..offset(bounds[1])].sort_unstable_by_key(key));
    }
}
