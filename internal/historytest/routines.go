package historytest

// routine is a request and its steps. A step is a command, unless it starts
// with Edit or mcp__. Each <kind> has one value throughout a run.
type routine struct {
	name, request string
	steps         []string
}

func routines() []routine {
	return []routine{
		{"backup", "back up the <env> database", []string{
			"pg_dump -Fc shop_<env> -f backups/<date>.dump", "gzip backups/<date>.dump", "aws s3 cp backups/<date>.dump.gz s3://shop-backups/<env>/",
		}},
		{"helm", "roll <version> out to <env>", []string{
			"docker build -t ghcr.io/acme/api:<version> .", "docker push ghcr.io/acme/api:<version>",
			"helm upgrade api charts/api --set image.tag=<version> -n <env>", "helm test api -n <env>",
		}},
		{"cloudrun", "ship the worker", []string{
			"docker build -t gcr.io/acme/worker:<hash> .", "docker push gcr.io/acme/worker:<hash>",
			"gcloud run deploy worker --image gcr.io/acme/worker:<hash>", "curl -fsS https://worker.acme.example/healthz",
		}},
		{"crate", "release <version> of the crate", []string{
			"Edit Cargo.toml", "cargo build --release", "cargo test", `git commit -am "Release <version>"`, "git tag v<version>", "cargo publish", "git push --tags",
		}},
		{"pypi", "<version> 배포해 줘", []string{"Edit pyproject.toml", "rm -rf dist", "python -m build", "twine check dist/*", "twine upload dist/*"}},
		{"django", "add a <word> field to the model", []string{
			"Edit shop/models.py", "python manage.py makemigrations -n add_<word>", "python manage.py migrate", "pytest tests/models",
		}},
		{"prisma", "스키마에 <word> 추가", []string{"Edit prisma/schema.prisma", "npx prisma migrate dev --name <word>", "npx prisma generate"}},
		{"docs", "publish the docs", []string{"Edit docs/<word>.md", "mkdocs build --strict", "mkdocs gh-deploy"}},
		{"backport", "backport <hash> to release", []string{
			"git checkout -b backport/<number> origin/release", "git cherry-pick <hash>", "git push -u origin backport/<number>",
			`gh pr create --base release --title "Backport <number>"`,
		}},
		{"sync", "sync my fork", []string{"git fetch upstream", "git rebase upstream/main", "git push --force-with-lease"}},
		{"incident", "<word> is down in <env>", []string{
			"kubectl get pods -l app=<word> -n <env>", "kubectl logs deploy/<word> -n <env> --tail 100",
			"kubectl rollout restart deploy/<word> -n <env>", "mcp__slack__post_message <word> restarted",
		}},
		{"ticket", "pick up ticket <number>", []string{
			"mcp__jira__get_ticket <number>", "git switch -c shop-<number>", "mcp__jira__transition_ticket <number>", "mcp__jira__add_comment <number>",
		}},
		{"cert", "renew the certificate for <word>", []string{
			"sudo certbot renew --cert-name <word>.acme.example", "sudo nginx -t", "sudo systemctl reload nginx",
		}},
		{"profile", "why is <word> slow", []string{
			"go test -bench <word> -cpuprofile cpu.out ./store", "go tool pprof -top cpu.out", "Edit notes/<date>.md",
		}},
		{"openapi", "regenerate the client", []string{
			"Edit api/openapi.yaml", "npx redocly lint api/openapi.yaml", "openapi-generator generate -i api/openapi.yaml -o client", "npm run build",
		}},
		{"report", "<date> 정산 보고서 만들어 줘", []string{
			"python tools/fetch_orders.py --day <date>", "python tools/settle.py --day <date> --out out/<date>.xlsx", "rclone copy out/<date>.xlsx drive:reports",
		}},
		{"model", "retrain with seed <number>", []string{
			"dvc pull", "uv run python train.py --seed <number>", "uv run python evaluate.py runs/<number>", "dvc push",
		}},
		{"ios", "send a beta to the testers", []string{"agvtool new-version -all <number>", "pod install", "bundle exec fastlane beta"}},
		{"rsync", "put the site on <env>", []string{
			"hugo --minify", "rsync -az public/ deploy@<env>.acme.example:/srv/www", "ssh deploy@<env>.acme.example 'sudo systemctl restart caddy'",
		}},
		{"bump", "upgrade <word>", []string{"npm outdated", "npm install <word>@latest", "npm audit", "npm test"}},
		{"unknown", "pack the <word> level", []string{"levelc bake levels/<word>.lvl", "levelc squash levels/<word>.lvl", "levelc zap --slot <number>"}},
		{"sql", "refresh the warehouse", []string{"psql warehouse -f sql/extract.sql", "psql warehouse -f sql/rollup.sql", "dbt run --select <word>"}},
		{"rails", "scaffold <word>", []string{"bin/rails generate migration Add<word>", "Edit db/migrate/<number>_add_<word>.rb", "bin/rails db:migrate"}},
		{"video", "cut a teaser from <word>", []string{
			"ffmpeg -i raw/<word>.mov -t 30 out/<word>.mp4", "convert out/<word>.png -resize 640x out/<word>.jpg", "scp out/<word>.mp4 media:/srv/teasers",
		}},
		{"make", "cut release <version>", []string{"make clean dist VERSION=<version>", "make sign", "./scripts/upload.sh <env> <version>"}},
		{"pair", "rotate the <env> keys", []string{"vault write -f transit/keys/<env>/rotate", "ansible-playbook -i <env> reload.yml"}},
		{"locale", "add the <word> strings", []string{
			"xgettext -o po/app.pot src/app.c", "msgmerge -U po/de.po po/app.pot", "Edit po/de.po", "msgfmt po/de.po -o mo/de.mo",
		}},
		{"stack", "redeploy the stack to <env>", []string{"Edit template.yaml", "sam validate", "sam build", "sam deploy --config-env <env>"}},
	}
}

// strays are things that happen now and then for no recurring reason.
func strays() []string {
	return []string{
		"rm tmp/<word>.log", "git fetch origin", "git stash", "git stash pop", "git pull", "touch src/<word>.txt", "mkdir -p src/<word>",
		"cp .env.example .env", "mv src/<word>.txt src/old.txt", "chmod +x <word>.sh", "docker compose up -d db", "docker ps", "go mod tidy",
		"npm install <word>", "pip install <word>", "make <word>", "python scripts/<word>.py", `node -e "console.log(<number>)"`,
		"curl -s localhost:3000/<word>", `sqlite3 dev.db "select <number>"`, "kubectl get pods -n <env>", "docker build -t t<number> .",
		"git checkout -b feat/<word>", "Edit README.md", "Edit docs/<word>.md", "Edit package.json", "mcp__search__query <word>", "npm run build",
	}
}

func glances() []string {
	return []string{
		"Read src/<word>.txt", "Read README.md", "Grep <word>", "Glob **/*.md", "git status", "git diff --stat", "ls src", "rg -n <word> src",
		"cat src/<word>.txt | head -40", "git log --oneline -5", "sed -n 1,80p Makefile",
	}
}
