package store

import (
	pb "example.com/flashsale/proto/flashsale/v1"
)

// catalogueRows is the most sales, and the most blocks, in one answer.
const catalogueRows = 500

// Catalogue reads the published sales and the blocks that changed after a revision.
//
// It needs no snapshot: a row that changes while it reads moves past the
// revision that it answers with, and so comes with the next answer.
func (v View) Catalogue(afterRevision int64) (*pb.GetCatalogueResponse, error) {
	head, err := v.state()
	if err != nil {
		return nil, err
	}
	answer := &pb.GetCatalogueResponse{Revision: head.Revision}
	if afterRevision == head.Revision {
		return answer, nil
	}
	if afterRevision > head.Revision {
		afterRevision = 0 // the database was restored from a backup
	}
	const changed = "revision > ? AND revision <= ?"

	var blocks []*blockRow
	if err := v.db.Where(changed, afterRevision, answer.Revision).Order("revision").Limit(catalogueRows).Find(&blocks).Error; err != nil {
		return nil, err
	}
	if len(blocks) == catalogueRows {
		answer.Revision = blocks[len(blocks)-1].Revision
	}

	var sales []*saleRow
	keptSinceMs := v.NowMs - pb.CatalogueKeep.Milliseconds()
	err = v.db.Where(changed, afterRevision, answer.Revision).
		Where("published AND (ends_at_ms > ? OR updated_at_ms > ?)", keptSinceMs, keptSinceMs).
		Order("revision").Limit(catalogueRows).Find(&sales).Error
	if err != nil {
		return nil, err
	}
	if len(sales) == catalogueRows {
		answer.Revision = sales[len(sales)-1].Revision
	}

	answer.Sales = mapRows(sales, func(row *saleRow) *pb.Sale { return row.record().Sale })
	for _, row := range blocks {
		if row.Revision <= answer.Revision {
			answer.Blocks = append(answer.Blocks, row.block())
		}
	}
	answer.More = answer.Revision < head.Revision
	return answer, nil
}
