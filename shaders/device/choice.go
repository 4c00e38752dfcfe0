//go:build cgo

package device

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// choiceVariable names the environment variable that picks a device: by its
// number in List, from 1, or by a part of its name.
const choiceVariable = "UNROLL_GPU"

// opener makes a context on one device, and makes it current on this thread.
type opener func() (release func(), err error)

// List describes the devices that work, best first, and says which of them Open
// takes. If it takes none, the error says why.
func List() (devices []Info, chosen int, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	devices, _, err = scan(openers(), func(int, Info) bool { return false })
	if err != nil {
		return nil, -1, err
	}
	choice := os.Getenv(choiceVariable)
	for i, info := range devices {
		if matches(choice, i, info) {
			return devices, i, nil
		}
	}
	return devices, -1, noMatch(choice, devices)
}

// makeCurrent leaves a context on the chosen device current on this thread.
func makeCurrent(candidates []opener, choice string) (info Info, release func(), err error) {
	devices, release, err := scan(candidates, func(i int, info Info) bool { return matches(choice, i, info) })
	switch {
	case err != nil:
		return Info{}, nil, err
	case release == nil:
		return Info{}, nil, noMatch(choice, devices)
	}
	return devices[len(devices)-1], release, nil
}

// scan opens one device after another until it is told to keep one. It returns
// those that worked, and the means to release the last if that was kept.
func scan(candidates []opener, keep func(index int, info Info) bool) (devices []Info, release func(), err error) {
	failure := errors.New("there is no driver")
	for _, open := range candidates {
		release, err := open()
		if err != nil {
			failure = err
			continue
		}
		if err := loadFunctions(); err != nil {
			release()
			return nil, nil, err
		}
		info := queryInfo()
		devices = append(devices, info)
		if keep(len(devices)-1, info) {
			return devices, release, nil
		}
		release()
	}
	if devices == nil {
		return nil, nil, fmt.Errorf("no OpenGL 3.3 device could be opened (%w): %s", failure, driverAdvice)
	}
	return devices, nil, nil
}

// matches takes one digit for a number in the list, so that "4090" can be part of a name.
func matches(choice string, index int, info Info) bool {
	if number, err := strconv.Atoi(choice); err == nil && len(choice) == 1 {
		return number == index+1
	}
	return strings.Contains(strings.ToLower(info.Renderer), strings.ToLower(choice))
}

func noMatch(choice string, devices []Info) error {
	names := make([]string, len(devices))
	for i, info := range devices {
		names[i] = fmt.Sprintf("%d for %s", i+1, info.Renderer)
	}
	return fmt.Errorf("there is no GPU %q: choose %s", choice, strings.Join(names, ", or "))
}
