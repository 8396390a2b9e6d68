package follows

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// page is a line of twarc2's output, or a reply of Bluesky's getFollowers or
// getFollows.
type page struct {
	profile           // a line of "twarc2 flatten" is one user
	Data    []profile `json:"data"`
	Twarc   struct {
		URL string `json:"url"`
	} `json:"__twarc"`

	Subject   profile   `json:"subject"`
	Followers []profile `json:"followers"`
	Follows   []profile `json:"follows"`
}

type profile struct {
	ID       anyID  `json:"id"`
	Username string `json:"username"`
	DID      string `json:"did"`
	Handle   string `json:"handle"`
}

// anyID is an id written as a string or as a number, with every digit kept.
type anyID string

func (id *anyID) UnmarshalJSON(text []byte) error {
	if text[0] == '"' || text[0] == 'n' {
		return json.Unmarshal(text, (*string)(id))
	}
	return json.Unmarshal(text, (*json.Number)(id))
}

// account returns the stable id as the name, since handles change.
func (p profile) account() (id, handle string) {
	if p.DID != "" {
		return p.DID, p.Handle
	}
	return string(p.ID), p.Username
}

var twarcURL = regexp.MustCompile(`/2/users/([^/]+)/(followers|following)\b`)

// readPages reads a file with a page of JSON on each line.
func (r *reader) readPages(file *source.File) error {
	text, err := file.Text()
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 2*source.MaxLine)
	for line := 1; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := r.readPage(lines.Bytes()); err != nil {
			if lines.Err() != nil {
				break // the line is bad because the file is
			}
			return fault.Inputf("%s:%d: %s; each line must be one whole page from twarc2 or Bluesky", file.Path, line, err.Error())
		}
	}
	return lines.Err()
}

func (r *reader) readPage(line []byte) error {
	var p page
	if err := json.Unmarshal(line, &p); err != nil {
		return err
	}
	subject, followers, followed := p.Subject, p.Followers, p.Follows
	isList := p.Follows == nil
	if match := twarcURL.FindStringSubmatch(p.Twarc.URL); match != nil {
		if p.ID != "" {
			p.Data = append(p.Data, p.profile)
		}
		subject, isList = profile{ID: anyID(match[1])}, match[2] == "followers"
		if followers = p.Data; !isList {
			followers, followed = nil, p.Data
		}
	}
	subjectID, subjectHandle := subject.account()
	if subjectID == "" {
		return errors.New("the page names no account, in subject.did or in __twarc.url")
	}
	if isList {
		r.alias(r.list(subjectID), subjectHandle)
	} else {
		r.sawOtherShape = true
		r.addUser(subjectID)
	}
	for _, other := range append(followers, followed...) {
		switch id, handle := other.account(); {
		case id == "":
			r.Tally[model.IncompleteRows]++
		case table.InExponentForm(id):
			return errors.New(table.DamagedID(id))
		case isList:
			r.add(id, r.account(subjectID), 1)
		default:
			r.alias(r.account(id), handle)
			r.add(subjectID, r.account(id), 1)
		}
	}
	return nil
}
