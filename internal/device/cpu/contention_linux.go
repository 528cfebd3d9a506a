package cpu

import (
	"time"

	"golang.org/x/sys/unix"
)

func readThreadTimes() threadTimes {
	thread := unix.Gettid()
	var used unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used)
	if err != nil || unix.Gettid() != thread {
		return threadTimes{wall: time.Now()}
	}
	return threadTimes{wall: time.Now(), thread: thread, processor: time.Duration(used.Nano())}
}
