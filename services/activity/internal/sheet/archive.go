package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// checkArchive refuses a workbook that is too large or has a broken sheet. The size comes from
// the archive's directory; archive/zip refuses a part that is longer than the directory says.
func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	room := uint64(MaxBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fmt.Errorf("%w: it unzips to more than %d MB; split it, or save it as CSV", ErrTooLarge, MaxBytes>>20)
		}
		room -= part.UncompressedSize64
	}
	for _, part := range archive.File {
		if name := strings.ToLower(part.Name); strings.Contains(name, "worksheets") && strings.HasSuffix(name, ".xml") {
			if err := checkWellFormed(part); err != nil {
				return damaged(fmt.Errorf("%.80q: %w", part.Name, err))
			}
		}
	}
	return nil
}

// checkWellFormed is needed because excelize takes an XML error, such as an
// exporter's bare &, for the end of the sheet, and the rows below would be lost unseen.
func checkWellFormed(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	for decoder := xml.NewDecoder(content); err == nil; {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
