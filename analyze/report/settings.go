package report

import (
	"encoding/json"

	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// settings is what the report quotes of a job's.
type settings struct {
	Seed  json.Number `json:"seed"`
	Input struct {
		Follows []string `json:"follows"`
	} `json:"input"`
	Sample struct {
		Users        int `json:"users"`
		MinFollows   int `json:"min_follows"`
		MinFollowers int `json:"min_followers"`
		Accounts     int `json:"accounts"`
	} `json:"sample"`
	Scale struct {
		Users    model.ScaleUsers `json:"users"`
		Accounts string           `json:"accounts"`
	} `json:"scale"`
	Stage1 struct {
		MaxRhat float64 `json:"max_rhat"`
		MinESS  float64 `json:"min_ess"`
	} `json:"stage1"`
}

// decode leaves a key that an earlier perch did not have at its zero value.
func decode(stored runfolder.Settings) (s settings) {
	text, _ := json.Marshal(stored) // they were read from JSON
	_ = json.Unmarshal(text, &s)
	return s
}
