//! What a good contestant would write: flat arrays, a padded border, and no checks on the input.

/// Breadth-first search over (cell, axis of the next step).
pub fn snaky_walk(input: &str) -> i64 {
    let rows: Vec<&str> = input.lines().skip(1).collect();
    let stride = rows[0].len() + 2;
    let mut grid = vec![b'#'; (rows.len() + 2) * stride];
    for (row, padded) in rows.iter().zip(grid.chunks_mut(stride).skip(1)) {
        padded[1..stride - 1].copy_from_slice(row.as_bytes());
    }
    let start = memchr::memchr(b'S', &grid).expect("there is a start");
    let mut seen = vec![false; 2 * grid.len()];
    seen[2 * start..2 * start + 2].fill(true);
    let (mut level, mut next_level) = (vec![2 * start, 2 * start + 1], Vec::new());
    let mut steps = 0;
    while !level.is_empty() {
        steps += 1;
        for state in level.drain(..) {
            let (cell, axis) = (state / 2, state % 2);
            let step = if axis == 0 { 1 } else { stride };
            for next in [cell - step, cell + step] {
                let state = 2 * next + 1 - axis;
                if grid[next] == b'G' {
                    return steps;
                }
                if grid[next] != b'#' && !seen[state] {
                    seen[state] = true;
                    next_level.push(state);
                }
            }
        }
        std::mem::swap(&mut level, &mut next_level);
    }
    -1
}

/// Greedy by rows: walk just far enough to finish this row and to enter the next at or beyond its first apple.
pub fn zmija(input: &str) -> i64 {
    let ends = |row: &str| memchr::memchr(b'J', row.as_bytes()).zip(memchr::memrchr(b'J', row.as_bytes()));
    let mut apples: Vec<Option<(usize, usize)>> = input.lines().skip(1).map(ends).skip_while(Option::is_none).collect();
    apples.reverse();
    let (mut presses, mut col) = (apples.len().saturating_sub(1), 0);
    for height in 0..apples.len() {
        let ahead = apples[height..].iter().take(2).flatten();
        let turn =
            ahead.fold(col, |turn, &(left, right)| if height % 2 == 0 { turn.max(right) } else { turn.min(left) });
        presses += turn.abs_diff(col);
        col = turn;
    }
    presses as i64
}

/// One breadth-first search for each meal, with the visited marks stamped by the meal's number.
pub fn baby_shark(input: &str) -> i64 {
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<usize>().expect("a number"));
    let side = numbers.next().expect("a size");
    let stride = side + 2;
    let (mut fish, mut stamps) = (vec![0u8; stride * stride], vec![u32::MAX; stride * stride]);
    let mut shark = 0;
    for (cell, number) in (1..=side).flat_map(|row| row * stride + 1..=row * stride + side).zip(numbers) {
        stamps[cell] = 0;
        match number {
            9 => shark = cell,
            _ => fish[cell] = number as u8,
        }
    }
    let (mut seconds, mut size, mut eaten) = (0, 2u32, 0);
    let mut queue = Vec::new();
    for meal in 1.. {
        queue.clear();
        queue.push(shark);
        stamps[shark] = meal;
        let (mut head, mut distance, mut prey) = (0, 0, usize::MAX);
        while head < queue.len() && prey == usize::MAX {
            distance += 1;
            for place in std::mem::replace(&mut head, queue.len())..queue.len() {
                let cell = queue[place];
                for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                    if stamps[next] < meal && u32::from(fish[next]) <= size {
                        stamps[next] = meal;
                        queue.push(next);
                        // A smaller index is higher up, then further left.
                        if (1..size).contains(&u32::from(fish[next])) {
                            prey = prey.min(next);
                        }
                    }
                }
            }
        }
        if prey == usize::MAX {
            break;
        }
        (seconds, shark, eaten) = (seconds + distance, prey, eaten + 1);
        fish[shark] = 0;
        if eaten == size {
            (size, eaten) = (size + 1, 0);
        }
    }
    seconds
}
