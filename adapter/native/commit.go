package native

/*
#include "rendercap_adapter.h"

static rc_status commit(const rc_adapter *a, uintptr_t engine, const rc_commit *commit, rc_report *report) {
	return a->commit((void *)engine, commit, report);
}
*/
import "C"

import (
	"fmt"

	"rendercap/scene"
	"rendercap/scene/scenario"
)

func (e *engine) Commit(c *scene.Commit) error {
	if err := e.ready(); err != nil {
		return err
	}
	var l loan
	defer l.Unpin()
	ops, err := e.appendOps(&l, make([]C.rc_op, 0, len(c.Delta.Ops)), c.Delta.Ops)
	if err != nil {
		return fmt.Errorf("adapter %s: delta %d: %w", e.path, c.Delta.Index, err)
	}
	var outgoing []*asset
	view := C.rc_commit{
		size: C.sizeof_rc_commit, derived: flag(c.Delta.Derived), version: C.uint64_t(c.Version), time: C.double(c.Delta.Time),
		op_count: count(ops), ops: lend[C.rc_op](&l, ops),
		slot_count: count(c.Slots), slots: lend[C.int32_t](&l, c.Slots),
		asset_count: count(c.Assets), assets: lendEach(&l, c.Assets, func(change *scene.AssetChange) C.rc_asset {
			if old := e.assets[change.ID]; old != nil {
				outgoing = append(outgoing, old)
				delete(e.assets, change.ID)
			}
			a := new(asset)
			a.view = lendAsset(&a.loan, *change)
			if change.Asset != nil {
				e.assets[change.ID] = a
			}
			return a.view
		}),
	}
	err = e.call("commit", func(report *C.rc_report) C.rc_status { return C.commit(&e.table, e.handle, &view, report) })
	for _, a := range outgoing {
		a.loan.Unpin()
	}
	return err
}

// appendOps lists ops, with each group's members in its place.
func (e *engine) appendOps(l *loan, list []C.rc_op, ops []scene.Op) (_ []C.rc_op, err error) {
	for _, op := range ops {
		if group, ok := op.(*scene.Group); ok {
			if list, err = e.appendOps(l, list, group.Ops); err != nil {
				return nil, err
			}
			continue
		}
		kind := op.Kind()
		if e.kinds[kind] == nil {
			e.kinds[kind] = lendText(&e.lasting, kind)
		}
		view := C.rc_op{kind: e.kinds[kind]}
		if e.wantsJSON {
			text, err := scenario.EncodeOp(op)
			if err != nil {
				return nil, err
			}
			view.json = lendText(l, text)
		}
		list = append(list, view)
	}
	return list, nil
}
