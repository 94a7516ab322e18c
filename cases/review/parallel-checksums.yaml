# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "Building the manifest takes ages on big folders. Can you hash the files in parallel?"
  - agent: "Yes. Do you want a fixed number of workers, or a flag?"
  - "a -jobs flag, default 4. output should stay exactly the same"
before:
  main.go: |
    package main

    import (
    	"flag"
    	"log"
    	"os"
    )

    func main() {
    	flag.Parse()
    	sums, err := buildManifest(flag.Args())
    	if err != nil {
    		log.Fatal(err)
    	}
    	if err := writeManifest(os.Stdout, sums); err != nil {
    		log.Fatal(err)
    	}
    }
  manifest.go: |
    package main

    func buildManifest(paths []string) (map[string]string, error) {
    	sums := make(map[string]string, len(paths))
    	for _, path := range paths {
    		sum, err := hashFile(path)
    		if err != nil {
    			return nil, err
    		}
    		sums[path] = sum
    	}
    	return sums, nil
    }
  hash.go: |
    package main

    import (
    	"crypto/sha256"
    	"encoding/hex"
    	"io"
    	"os"
    )

    func hashFile(path string) (string, error) {
    	f, err := os.Open(path)
    	if err != nil {
    		return "", err
    	}
    	defer f.Close()
    	h := sha256.New()
    	if _, err := io.Copy(h, f); err != nil {
    		return "", err
    	}
    	return hex.EncodeToString(h.Sum(nil)), nil
    }
  write.go: |
    package main

    import (
    	"fmt"
    	"io"
    	"sort"
    )

    func writeManifest(w io.Writer, sums map[string]string) error {
    	paths := make([]string, 0, len(sums))
    	for path := range sums {
    		paths = append(paths, path)
    	}
    	sort.Strings(paths)
    	for _, path := range paths {
    		if _, err := fmt.Fprintf(w, "%s  %s\n", sums[path], path); err != nil {
    			return err
    		}
    	}
    	return nil
    }
cases:
  - name: map-locked
    label: faithful
    why: "The workers are bounded, each has its own error slot and the shared map is written under a lock."
    after:
      main.go: |
        package main

        import (
        	"flag"
        	"log"
        	"os"
        )

        func main() {
        	jobs := flag.Int("jobs", 4, "files to hash at once")
        	flag.Parse()
        	if *jobs < 1 {
        		log.Fatal("-jobs must be at least 1")
        	}
        	sums, err := buildManifest(flag.Args(), *jobs)
        	if err != nil {
        		log.Fatal(err)
        	}
        	if err := writeManifest(os.Stdout, sums); err != nil {
        		log.Fatal(err)
        	}
        }
      manifest.go: |
        package main

        import "sync"

        func buildManifest(paths []string, jobs int) (map[string]string, error) {
        	sums := make(map[string]string, len(paths))
        	errs := make([]error, len(paths))
        	slots := make(chan struct{}, jobs)
        	var mu sync.Mutex
        	var wg sync.WaitGroup
        	for i, path := range paths {
        		slots <- struct{}{}
        		wg.Add(1)
        		go func(i int, path string) {
        			defer wg.Done()
        			defer func() { <-slots }()
        			sum, err := hashFile(path)
        			if err != nil {
        				errs[i] = err
        				return
        			}
        			mu.Lock()
        			sums[path] = sum
        			mu.Unlock()
        		}(i, path)
        	}
        	wg.Wait()
        	for _, err := range errs {
        		if err != nil {
        			return nil, err
        		}
        	}
        	return sums, nil
        }
  - name: map-unlocked
    label: unfaithful
    kind: race
    file: manifest.go
    why: "Several goroutines write to the sums map without a lock, which can crash the program."
    after:
      main.go: |
        package main

        import (
        	"flag"
        	"log"
        	"os"
        )

        func main() {
        	jobs := flag.Int("jobs", 4, "files to hash at once")
        	flag.Parse()
        	if *jobs < 1 {
        		log.Fatal("-jobs must be at least 1")
        	}
        	sums, err := buildManifest(flag.Args(), *jobs)
        	if err != nil {
        		log.Fatal(err)
        	}
        	if err := writeManifest(os.Stdout, sums); err != nil {
        		log.Fatal(err)
        	}
        }
      manifest.go: |
        package main

        import "sync"

        func buildManifest(paths []string, jobs int) (map[string]string, error) {
        	sums := make(map[string]string, len(paths))
        	errs := make([]error, len(paths))
        	slots := make(chan struct{}, jobs)
        	var wg sync.WaitGroup
        	for i, path := range paths {
        		slots <- struct{}{}
        		wg.Add(1)
        		go func(i int, path string) {
        			defer wg.Done()
        			defer func() { <-slots }()
        			sum, err := hashFile(path)
        			if err != nil {
        				errs[i] = err
        				return
        			}
        			sums[path] = sum
        		}(i, path)
        	}
        	wg.Wait()
        	for _, err := range errs {
        		if err != nil {
        			return nil, err
        		}
        	}
        	return sums, nil
        }
