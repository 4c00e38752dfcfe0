package workspace

import "time"

// Notices holds what the window has to tell the user.
type Notices struct {
	// Message is shown until the user dismisses it.
	Message Message

	now *time.Time
}

// Message is a sentence for the user. Err is set if it tells of a failure.
type Message struct {
	Text string
	Err  error
	At   time.Time
	// Offers are ways to mend the failure.
	Offers []Offer
}

// Fail shows an error.
func (n *Notices) Fail(err error) { n.Message = Message{Text: err.Error(), Err: err, At: *n.now} }

// Say shows a passing remark.
func (n *Notices) Say(text string) { n.Message = Message{Text: text, At: *n.now} }
