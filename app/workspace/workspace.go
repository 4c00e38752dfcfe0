// Package workspace holds what is open, selected and running in a window, as
// plain data and actions.
//
// The user edits a Setup. After each edit, and each time some work ends, the
// workspace lists the work that the Setup still lacks, cancels whatever else is
// running and starts the rest. So there is no queue, and the newest request wins.
//
// A Workspace belongs to one goroutine, which calls Update whenever it is woken.
package workspace

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// Workspace is the state of one window.
type Workspace struct {
	// Look may be changed directly. The Setup is changed through Change.
	Look Look
	Dark bool
	// Selection is shared by all views, and Hover is the row under the pointer or −1.
	Selection *scene.Selection
	Hover     int

	// Sample is the data last loaded: nil at first, and behind the Setup while the next one loads.
	Sample *Sample
	// Input shows the data itself, and Views the embeddings.
	Input *View
	Views []*View

	// Study is what the Study tab runs and shows.
	Study Study

	// Message is shown until the user dismisses it.
	Message Message
	// Jobs are the running pieces of work that have a title.
	Jobs []*Job

	setup      Setup
	key        sourceKey // of setup.Source
	loaded     State     // as it was before the data that is loading was asked for
	undo, redo []Setup
	player     player
	highlight  *highlight
	awaited    compute.FindingKind // the kind of finding to highlight when it turns up
	askedColor string              // by the launch, until there is data to check it against

	memory   memory
	pipes    pipes
	expected expectation

	processor *compute.Processor
	cache     cache
	history   map[resultKey]score
	running   map[taskKey]*Job
	failed    map[taskKey]error

	now     time.Time
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	busy    int // goroutines that have yet to report back
	wake    func()
	posted  chan struct{}
	mu      sync.Mutex
	inbox   []func()
}

// Message is a sentence for the user.
type Message struct {
	Text string
	Err  error // set if it tells of a failure
	At   time.Time
}

// New starts computing what a launch asks for. Any goroutine may call wake, if
// it is not nil, to ask for an Update.
func New(l Launch, wake func()) (*Workspace, error) {
	w := &Workspace{
		Hover: -1, Input: &View{ID: InputID, Title: "Input"},
		askedColor: l.Color, processor: l.Processor, cache: cache{budget: cacheBudget}, history: map[resultKey]score{},
		running: map[taskKey]*Job{}, failed: map[taskKey]error{},
		now: time.Now(), wake: wake, posted: make(chan struct{}, 1),
	}
	state, saved, err := l.state()
	if err == nil {
		err = w.startStudy(l.Study)
	}
	if err != nil {
		return nil, err
	}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.recall(l)
	if saved != nil {
		saved.State = state
		w.resume(saved)
		w.Remember(l.Path)
	} else {
		w.Restore(state)
	}
	w.undo = nil
	return w, nil
}

// Update takes in finished work, and plays on.
func (w *Workspace) Update(now time.Time) {
	w.now = now
	w.mu.Lock()
	inbox := w.inbox
	w.inbox = nil
	w.mu.Unlock()
	for _, do := range inbox {
		do()
	}
	if len(inbox) > 0 {
		w.reconcile()
	}
	w.play()
}

// Post has the workspace's goroutine run do. It may be called from any goroutine.
func (w *Workspace) Post(do func()) {
	w.mu.Lock()
	w.inbox = append(w.inbox, do)
	w.mu.Unlock()
	select {
	case w.posted <- struct{}{}:
	default:
	}
	if w.wake != nil {
		w.wake()
	}
}

// Idle reports whether no work is running.
func (w *Workspace) Idle() bool { return w.busy == 0 }

// Await updates the workspace, with no window to do it and with its clock stopped, until done reports true or no work is left.
func (w *Workspace) Await(ctx context.Context, done func() bool) error {
	for w.Update(w.now); !done() && !w.Idle(); w.Update(w.now) {
		select {
		case <-w.posted:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Processor is where pairwise work runs.
func (w *Workspace) Processor() *compute.Processor { return w.processor }

// Fail shows an error.
func (w *Workspace) Fail(err error) { w.Message = Message{Text: err.Error(), Err: err, At: w.now} }

// Say shows a passing remark.
func (w *Workspace) Say(text string) { w.Message = Message{Text: text, At: w.now} }

// Close cancels all work and waits for it to stop.
func (w *Workspace) Close() {
	w.cancel()
	w.workers.Wait()
}

// Settle waits for all work, for a picture that nobody will watch being made.
// It fails if the data, the chosen colours or every one of the embeddings did.
func (w *Workspace) Settle(ctx context.Context) error {
	if err := cmp.Or(w.Await(ctx, func() bool { return w.Message.Err != nil }), w.Message.Err); err != nil {
		return err
	}
	if len(w.Views) > 0 && !slices.ContainsFunc(w.Views, func(v *View) bool { return v.Err == nil }) {
		return w.Views[0].Err
	}
	return nil
}
