//! Signs of work, for whoever waits at a terminal. They are drawn on standard error, and cleared afterwards.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(80);

fn bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    length.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Redraws `bar` for as long as `work` lasts, whether or not that has anything to report.
fn ticking<T>(bar: ProgressBar, work: impl FnOnce(&ProgressBar) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&bar);
    }
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        let bar = &bar;
        scope.spawn(move || {
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.tick();
            }
        });
        work(bar)
    })
}

/// Says what `work` is doing, if it takes long enough to notice. It must print nothing itself.
pub fn of<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    ticking(bar(None, "{spinner} {msg}, {elapsed}").with_message(doing), |_| work())
}

/// Counts the fights that `work` reports, out of `all` if that is known.
pub fn of_fights<T>(all: Option<u64>, work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
    let template = match all {
        Some(_) => "{wide_bar} {human_pos} of {human_len} fights, {eta} left. Ctrl-C stops early",
        None => "{spinner} {human_pos} fights. Ctrl-C stops early",
    };
    ticking(bar(all, template), |bar| work(&|fights| bar.inc(fights)))
}
