package mh

import (
	"context"

	"github.com/sourcegraph/conc/panics"
	"github.com/sourcegraph/conc/stream"
)

// pool does tasks on several workers, and hands their results on in the tasks' order.
// Nothing is begun or handed on after the first failure.
type pool[Worker any] struct {
	// ctx ends at that failure.
	ctx    context.Context
	fail   context.CancelCauseFunc
	idle   chan Worker
	stream *stream.Stream
}

// newPool returns a pool of n workers. The caller must call wait.
func newPool[Worker any](ctx context.Context, n int, newWorker func() Worker) *pool[Worker] {
	p := &pool[Worker]{idle: make(chan Worker, n), stream: stream.New().WithMaxGoroutines(n)}
	p.ctx, p.fail = context.WithCancelCause(ctx)
	for range n {
		p.idle <- newWorker()
	}
	return p
}

// add has an idle worker do work, and calls handOn once that of every earlier task has returned.
func (p *pool[Worker]) add(work func(Worker), handOn func() error) {
	p.stream.Go(func() stream.Callback {
		worker := <-p.idle
		p.unlessFailed(func() error {
			work(worker)
			return nil
		})
		p.idle <- worker
		return func() { p.unlessFailed(handOn) }
	})
}

// unlessFailed turns a panic into a failure. The stream would go on after it, and give the
// next block's results to this one's users.
func (p *pool[Worker]) unlessFailed(do func() error) {
	recovered := panics.Try(func() {
		if p.ctx.Err() != nil {
			return
		}
		if err := do(); err != nil {
			p.fail(err)
		}
	})
	if recovered != nil {
		p.fail(recovered.AsError())
	}
}

// wait returns the first failure, once every task has ended.
func (p *pool[Worker]) wait() error {
	defer p.fail(nil)
	p.stream.Wait()
	return context.Cause(p.ctx)
}
