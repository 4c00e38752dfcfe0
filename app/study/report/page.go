package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/figure"
)

//go:embed *.html
var templates embed.FS

// page is what the template shows.
type page struct {
	*study.Study
	Full           bool // The paper's whole protocol was run.
	Command        string
	Rolls, Targets template.URL
	Findings       []study.Verdict
	Outcomes       map[study.Outcome]int
	Sections       []section
}

type section struct {
	Study *study.Study
	study.Experiment
	About    compute.VariantInfo
	Number   int // The figure has this number here and in the paper.
	Figure   template.URL
	Troubles []trouble
}

// trouble counts the fits of one method that were not sound.
type trouble struct {
	Method         string
	Tuning, Trials counts
}

type counts struct {
	All      int
	ByStatus []int // They are in the order of study.Troubles.
}

func writePage(w io.Writer, s *study.Study) error {
	p, err := newPage(s)
	if err != nil {
		return err
	}
	t, err := template.New(Page).Funcs(template.FuncMap{
		"title":    study.Title,
		"troubles": study.Troubles,
		"estimate": estimate,
		"about": func(variant string) []study.Verdict {
			return slices.DeleteFunc(slices.Clone(p.Findings), func(v study.Verdict) bool { return v.Variant != variant })
		},
	}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	if s.Data != nil {
		return t.ExecuteTemplate(w, "data.html", p)
	}
	return t.ExecuteTemplate(w, "rolls.html", p)
}

func newPage(s *study.Study) (*page, error) {
	p, firstFigure := &page{Study: s}, 1
	p.Command = fmt.Sprintf("--methods %s --trials %d --n %d --seed %d", spell(s.Methods), s.Trials, s.N, s.Seed)
	if s.Data == nil {
		if err := p.addPaper(); err != nil {
			return nil, err
		}
		firstFigure = 3
	}
	for _, e := range s.Experiments {
		place := slices.IndexFunc(s.Usual(), func(usual study.Experiment) bool { return usual.Variant == e.Variant })
		url, err := dataURL("image/svg+xml", figure.SVG, comparison(s, e).Write)
		if err != nil {
			return nil, err
		}
		p.Sections = append(p.Sections, section{s, e, s.Info(e), firstFigure + place, url, troubles(s, e)})
	}
	return p, nil
}

// addPaper adds the verdicts on the paper's findings, and its two figures of the data.
func (p *page) addPaper() (err error) {
	p.Full = p.IsFull()
	p.Findings = p.Verdicts()
	p.Outcomes = map[study.Outcome]int{}
	for _, v := range p.Findings {
		p.Outcomes[v.Outcome]++
	}
	if p.Rolls, err = dataFigure(); err == nil {
		p.Targets, err = targetFigure()
	}
	return err
}

func troubles(s *study.Study, e study.Experiment) (all []trouble) {
	count := func(tally map[study.Status]int) counts {
		c := counts{All: tally[study.OK]}
		for _, status := range study.Troubles() {
			c.All, c.ByStatus = c.All+tally[status], append(c.ByStatus, tally[status])
		}
		return c
	}
	for _, method := range s.Methods {
		tuning, trials := s.Tally(e, method)
		t := trouble{method, count(tuning), count(trials)}
		if t.Tuning.All+t.Trials.All > tuning[study.OK]+trials[study.OK] {
			all = append(all, t)
		}
	}
	return all
}

// The first two figures are the same for every study.
var (
	dataFigure   = sync.OnceValues(func() (template.URL, error) { return sheetURL(dataSheet()) })
	targetFigure = sync.OnceValues(func() (template.URL, error) { return sheetURL(targetSheet()) })
)

func sheetURL(sheet figure.Sheet, err error) (template.URL, error) {
	if err != nil {
		return "", err
	}
	return dataURL("image/png", figure.PNG, sheet.Write)
}

func dataURL(mediaType string, format figure.Format, write func(io.Writer, figure.Format) error) (template.URL, error) {
	var picture bytes.Buffer
	err := write(&picture, format)
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(picture.Bytes())), err
}

func estimate(p study.Point) string {
	format := "%.3f"
	if p.Mean >= 100 {
		format = "%.2g"
	}
	if math.IsNaN(p.StdErr) {
		return fmt.Sprintf(format, p.Mean)
	}
	return fmt.Sprintf(format+" ± "+format, p.Mean, p.StdErr)
}
