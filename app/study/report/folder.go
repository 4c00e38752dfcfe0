// Package report keeps a study in a folder: a record of each finished sample,
// from which a run resumes, and the tables, figures and page made from the records.
//
// A process writes only the records of its own experiments, so runs of different
// experiments can share a folder.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
)

// A format changes whenever records made before would be misread or misleading.
const (
	rollFormat = 1
	// dataFormat marks a study of a user's data, which an Unroll that knows only the rolls must refuse.
	dataFormat = 2
)

// settings is all that an experiment's results depend on.
type settings struct {
	Format int `json:"format"`
	study.Protocol
	study.Experiment
}

func settingsOf(s *study.Study, e study.Experiment) settings {
	if s.Data != nil {
		return settings{dataFormat, s.Protocol, e}
	}
	return settings{rollFormat, s.Protocol, e}
}

// record is the file of one sample.
type record struct {
	Protocol study.Protocol `json:"protocol"`
	Fits     []study.Fit    `json:"fits"`
}

// folder is the path of a study.
type folder string

func (f folder) file(parts ...string) string {
	return filepath.Join(append([]string{string(f)}, parts...)...)
}

func (f folder) settingsFile(variant string) string {
	return f.file("records", variant, "settings.json")
}

func (f folder) recordFile(s study.Sample) string {
	return f.file("records", s.Variant, fmt.Sprintf("level-%g-trial-%d.json", s.Level, s.Trial))
}

// drafts is where an experiment's run prepares files. It clears the place on
// ending, and with it whatever a killed run left there.
func (f folder) drafts(variant string) string { return f.file("records", variant, "drafts") }

// put writes a file whole or not at all.
func (f folder) put(variant, path string, contents []byte) error {
	draft := filepath.Join(f.drafts(variant), filepath.Base(path))
	err := os.MkdirAll(f.drafts(variant), 0o777)
	if err == nil {
		err = os.WriteFile(draft, contents, 0o666)
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; what is done is kept, so mend that and run again", path, errors.Unwrap(err))
	}
	return nil
}

func (f folder) putJSON(variant, path string, value any) error {
	contents, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.put(variant, path, append(contents, '\n'))
}

// Load reads the study in a folder, as far as it has got.
func Load(dir string) (*study.Study, error) {
	f := folder(dir)
	started, err := f.started()
	if err != nil {
		return nil, err
	}
	if len(started) == 0 {
		return nil, fmt.Errorf("%s holds no study: choose a folder that 'unroll study' wrote", dir)
	}
	var experiments []study.Experiment
	for _, other := range started {
		if difference := started[0].differences(other); difference != "" {
			return nil, fmt.Errorf("%s mixes runs with different settings (%s): remove records/%s or records/%s",
				dir, difference, started[0].Variant, other.Variant)
		}
		experiments = append(experiments, other.Experiment)
	}
	s, err := study.New(started[0].Protocol, experiments)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return s, f.loadRecords(s)
}

// Exists reports whether a folder has its report.
func Exists(dir string) bool {
	_, err := os.Stat(folder(dir).file(Page))
	return err == nil
}

// started returns the settings of each experiment that has been started in the folder.
func (f folder) started() (all []settings, err error) {
	if info, err := os.Stat(string(f)); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file: a study needs a folder", f)
	}
	for _, v := range compute.Variants() {
		path := f.settingsFile(string(v.Variant))
		contents, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var s settings
		if json.Unmarshal(contents, &s) != nil || s.Format < rollFormat || s.Format > dataFormat || s.Variant != string(v.Variant) {
			return nil, fmt.Errorf("%s is damaged or from another version of Unroll: choose another folder", path)
		}
		all = append(all, s)
	}
	return all, nil
}

// loadRecords makes s hold just what the folder does. A record that a power cut damaged is left to be made again.
func (f folder) loadRecords(s *study.Study) error {
	for _, e := range s.Experiments {
		for _, sample := range s.Samples(e) {
			contents, err := os.ReadFile(f.recordFile(sample))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			var r record
			if json.Unmarshal(contents, &r) != nil || !r.Protocol.Equal(s.Protocol) {
				r.Fits = nil
			}
			s.Set(sample, r.Fits)
		}
	}
	return nil
}

// admit refuses, before anything is written, a study that does not belong in the folder.
func (f folder) admit(s *study.Study) error {
	taken := slices.IndexFunc(resultNames(), func(name string) bool {
		_, err := os.Lstat(f.file(name))
		return err == nil
	})
	started, err := f.started()
	if err != nil {
		return err
	}
	if len(started) == 0 && taken >= 0 {
		return fmt.Errorf("%s is not part of a study, and would be overwritten: choose another folder", f.file(resultNames()[taken]))
	}
	for _, old := range started {
		for _, e := range s.Experiments {
			if difference := old.differences(settingsOf(s, e)); difference != "" {
				return fmt.Errorf("%s holds a study with other settings (%s): use those, or choose another folder", f, difference)
			}
		}
	}
	return nil
}

// differences says how s differs from other, by the command's flags. Different experiments may have different levels.
func (s settings) differences(other settings) string {
	var found []string
	compare := func(flag string, own, others any) {
		if spell(own) != spell(others) {
			found = append(found, fmt.Sprintf("--%s %s, not %s", flag, spell(own), spell(others)))
		}
	}
	if !s.Data.Same(other.Data) {
		found = append(found, "other data, or data that has changed or is prepared otherwise")
	}
	compare("methods", s.Methods, other.Methods)
	compare("trials", s.Trials, other.Trials)
	compare("n", s.N, other.N)
	compare("seed", s.Seed, other.Seed)
	if s.Variant == other.Variant {
		compare("levels", s.Levels, other.Levels)
	}
	return strings.Join(found, "; ")
}

// spell writes a value, or a list of them, as a flag takes it.
func spell(value any) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ",")
}
