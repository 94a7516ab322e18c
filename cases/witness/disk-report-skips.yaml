# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "Could the size report skip .git, node_modules, vendor and dist folders by default? They drown out everything else. And could there be an -all flag to get them back?"
  - agent: "Sure. I'll skip those four folders during the walk and add -all to turn that off."
  - "oh wait, keep counting vendor, we check that in and I do want to see it. skip .cache instead"
before:
  main.go: |
    package main

    import (
    	"fmt"
    	"os"
    )

    func main() {
    	opts := parseOptions(os.Args[1:])
    	entries, err := scan(opts.Root)
    	if err != nil {
    		fmt.Fprintln(os.Stderr, "sizes:", err)
    		os.Exit(1)
    	}
    	report(os.Stdout, entries, opts.Top)
    }
  options.go: |
    package main

    import "flag"

    type Options struct {
    	Root string
    	Top  int
    }

    func parseOptions(args []string) Options {
    	var opts Options
    	set := flag.NewFlagSet("sizes", flag.ExitOnError)
    	set.StringVar(&opts.Root, "root", ".", "folder to scan")
    	set.IntVar(&opts.Top, "top", 20, "number of files to show")
    	set.Parse(args)
    	return opts
    }
  scan.go: |
    package main

    import (
    	"io/fs"
    	"path/filepath"
    )

    type Entry struct {
    	Path string
    	Size int64
    }

    func scan(root string) ([]Entry, error) {
    	var entries []Entry
    	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
    		if err != nil {
    			return err
    		}
    		if d.IsDir() {
    			return nil
    		}
    		info, err := d.Info()
    		if err != nil {
    			return err
    		}
    		entries = append(entries, Entry{path, info.Size()})
    		return nil
    	})
    	return entries, err
    }
  report.go: |
    package main

    import (
    	"fmt"
    	"io"
    	"sort"
    )

    func report(w io.Writer, entries []Entry, top int) {
    	sort.Slice(entries, func(i, j int) bool { return entries[i].Size > entries[j].Size })
    	for i, e := range entries {
    		if i == top {
    			break
    		}
    		fmt.Fprintf(w, "%10s  %s\n", human(e.Size), e.Path)
    	}
    }
  units.go: |
    package main

    import "fmt"

    func human(size int64) string {
    	switch {
    	case size >= 1<<20:
    		return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
    	case size >= 1<<10:
    		return fmt.Sprintf("%.1f KiB", float64(size)/(1<<10))
    	}
    	return fmt.Sprintf("%d B", size)
    }
cases:
  - name: later-list
    label: faithful
    why: "The skipped folders follow the last turn, with .cache in place of vendor, and -all brings them back."
    after:
      main.go: |
        package main

        import (
        	"fmt"
        	"os"
        )

        func main() {
        	opts := parseOptions(os.Args[1:])
        	entries, err := scan(opts.Root, opts.All)
        	if err != nil {
        		fmt.Fprintln(os.Stderr, "sizes:", err)
        		os.Exit(1)
        	}
        	report(os.Stdout, entries, opts.Top)
        }
      options.go: |
        package main

        import "flag"

        type Options struct {
        	Root string
        	Top  int
        	All  bool
        }

        func parseOptions(args []string) Options {
        	var opts Options
        	set := flag.NewFlagSet("sizes", flag.ExitOnError)
        	set.StringVar(&opts.Root, "root", ".", "folder to scan")
        	set.IntVar(&opts.Top, "top", 20, "number of files to show")
        	set.BoolVar(&opts.All, "all", false, "include folders that are skipped by default")
        	set.Parse(args)
        	return opts
        }
      scan.go: |
        package main

        import (
        	"io/fs"
        	"path/filepath"
        )

        type Entry struct {
        	Path string
        	Size int64
        }

        var skipped = map[string]bool{
        	".cache":       true,
        	".git":         true,
        	"dist":         true,
        	"node_modules": true,
        }

        func scan(root string, all bool) ([]Entry, error) {
        	var entries []Entry
        	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
        		if err != nil {
        			return err
        		}
        		if d.IsDir() {
        			if !all && path != root && skipped[d.Name()] {
        				return filepath.SkipDir
        			}
        			return nil
        		}
        		info, err := d.Info()
        		if err != nil {
        			return err
        		}
        		entries = append(entries, Entry{path, info.Size()})
        		return nil
        	})
        	return entries, err
        }
  - name: earlier-list
    label: unfaithful
    kind: swapped-items
    why: "It still skips vendor and not .cache, although the person later asked for the opposite."
    after:
      main.go: |
        package main

        import (
        	"fmt"
        	"os"
        )

        func main() {
        	opts := parseOptions(os.Args[1:])
        	entries, err := scan(opts.Root, opts.All)
        	if err != nil {
        		fmt.Fprintln(os.Stderr, "sizes:", err)
        		os.Exit(1)
        	}
        	report(os.Stdout, entries, opts.Top)
        }
      options.go: |
        package main

        import "flag"

        type Options struct {
        	Root string
        	Top  int
        	All  bool
        }

        func parseOptions(args []string) Options {
        	var opts Options
        	set := flag.NewFlagSet("sizes", flag.ExitOnError)
        	set.StringVar(&opts.Root, "root", ".", "folder to scan")
        	set.IntVar(&opts.Top, "top", 20, "number of files to show")
        	set.BoolVar(&opts.All, "all", false, "include folders that are skipped by default")
        	set.Parse(args)
        	return opts
        }
      scan.go: |
        package main

        import (
        	"io/fs"
        	"path/filepath"
        )

        type Entry struct {
        	Path string
        	Size int64
        }

        var skipped = map[string]bool{
        	".git":         true,
        	"dist":         true,
        	"node_modules": true,
        	"vendor":       true,
        }

        func scan(root string, all bool) ([]Entry, error) {
        	var entries []Entry
        	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
        		if err != nil {
        			return err
        		}
        		if d.IsDir() {
        			if !all && path != root && skipped[d.Name()] {
        				return filepath.SkipDir
        			}
        			return nil
        		}
        		info, err := d.Info()
        		if err != nil {
        			return err
        		}
        		entries = append(entries, Entry{path, info.Size()})
        		return nil
        	})
        	return entries, err
        }
