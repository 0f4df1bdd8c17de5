package historytest

// tradeRoutines are from data pipelines, mobile builds, database work and docs sites.
func tradeRoutines() []routine {
	return []routine{
		{"airflow", "backfill <word> for <date>", []string{
			"airflow dags pause <word>_daily", "airflow dags backfill <word>_daily -s <date> -e <date>", "airflow dags unpause <word>_daily",
		}},
		{"bigquery", "<date> 로그 적재해 줘", []string{
			"gsutil cp exports/<date>.csv gs://lake-raw/<date>/", "bq load --source_format=CSV raw.events gs://lake-raw/<date>/*.csv",
			`bq query --use_legacy_sql=false "select count(*) from raw.events where day = '<date>'"`,
		}},
		{"spark", "rerun the <word> job", []string{
			"sbt assembly", "hdfs dfs -rm -r /out/<word>", "spark-submit --class jobs.Main target/jobs.jar <word>", "hdfs dfs -ls /out/<word>",
		}},
		{"dbt", "add a <word> mart", []string{
			"Edit models/marts/<word>.sql", "sqlfluff fix models/marts/<word>.sql", "dbt build --select <word>", "dbt docs generate",
		}},
		{"csv", "거래처 <number> 파일 정리해 줘", []string{
			"iconv -f cp949 -t utf-8 받은자료/<number>.csv > 정리/<number>.csv", "csvsort -c 날짜 정리/<number>.csv > 정리/<number>-정렬.csv",
			"python3 도구/올리기.py 정리/<number>-정렬.csv",
		}},
		{"feed", "refresh the <word> feed", []string{
			"curl -fsS https://feeds.acme.example/<word>.json -o data/<word>.json", "jq -c '.items[]' data/<word>.json > data/<word>.jsonl",
			"mongoimport --db feeds --collection <word> --file data/<word>.jsonl",
		}},
		{"kafka", "replay the <word> topic", []string{
			"kubectl scale deploy/<word>-consumer --replicas=0", "kafka-consumer-groups.sh --group <word> --reset-offsets --to-earliest --execute",
			"kubectl scale deploy/<word>-consumer --replicas=3",
		}},
		{"notebook", "run the weekly notebook for <date>", []string{
			"papermill weekly.ipynb out/<date>.ipynb -p week <date>", "jupyter nbconvert --to html out/<date>.ipynb", "mcp__slack__upload_file out/<date>.html",
		}},
		{"android", "폰에 설치해서 확인해 줘", []string{
			"./gradlew :app:assembleDebug", "adb install -r app/build/outputs/apk/debug/app-debug.apk",
			"adb shell am start -n com.acme.app/.MainActivity", "adb logcat -d -s Acme",
		}},
		{"bundle", "send <version> to the internal track", []string{
			"Edit app/build.gradle.kts", "./gradlew clean", "./gradlew bundleRelease", "./gradlew publishBundle --track internal",
		}},
		{"xcode", "archive build <number>", []string{
			"xcodebuild -scheme Acme -archivePath build/<number>.xcarchive archive",
			"xcodebuild -exportArchive -archivePath build/<number>.xcarchive -exportPath build/<number>", "xcrun altool --upload-app -f build/<number>/Acme.ipa",
		}},
		{"simulator", "take the <word> screenshot", []string{
			`xcrun simctl boot "iPhone 17"`, "xcrun simctl openurl booted acme://<word>", "xcrun simctl io booted screenshot shots/<word>.png",
		}},
		{"flutter", "<word> 모델 다시 생성해 줘", []string{
			"Edit lib/models/<word>.dart", "flutter pub get", "dart run build_runner build --delete-conflicting-outputs", "flutter gen-l10n", "flutter analyze",
		}},
		{"expo", "push an update to <env>", []string{
			"npx expo export", `eas update --branch <env> --message "<word>"`, "npx sentry-expo-upload-sourcemaps dist",
		}},
		{"restore", "<env> DB를 로컬에 복원해 줘", []string{
			"dropdb --if-exists local_<env>", "createdb local_<env>", "pg_restore -d local_<env> dumps/<date>.dump", "psql local_<env> -f sql/anonymise.sql",
		}},
		{"container", "copy <word> into the test database", []string{
			"docker compose exec -T db mysqldump shop <word> > tmp/<word>.sql", "docker compose exec -T testdb mysql shop < tmp/<word>.sql",
			"docker compose exec -T cache redis-cli flushall",
		}},
		{"alembic", "add the <word> table", []string{
			`poetry run alembic revision --autogenerate -m "add <word>"`, "Edit migrations/versions/<hash>_add_<word>.py",
			"poetry run alembic upgrade head", "poetry run alembic downgrade -1", "poetry run alembic upgrade head",
		}},
		{"index", "the <word> query is slow", []string{
			`psql "$DATABASE_URL" -c "explain analyze select * from <word> where owner = <number>"`,
			`psql "$DATABASE_URL" -c "create index concurrently on <word> (owner)"`, `psql "$DATABASE_URL" -c "vacuum analyze <word>"`,
		}},
		{"supabase", "ship the <word> schema change", []string{
			"supabase db diff -f <word>", "supabase db push", "supabase gen types typescript --linked > src/db.types.ts",
		}},
		{"reindex", "reindex <word>", []string{
			"curl -XPUT localhost:9200/<word>-<number> -d @mappings/<word>.json", "curl -XPOST localhost:9200/_reindex -d @tmp/reindex.json",
			"curl -XPOST localhost:9200/_aliases -d @tmp/aliases.json",
		}},
		{"docusaurus", "freeze the docs for <version>", []string{
			"yarn docusaurus docs:version <version>", "yarn build", "npx wrangler pages deploy build --project-name docs",
		}},
		{"sphinx", "문서 번역 갱신해 줘", []string{
			"make -C docs gettext", "sphinx-intl update -p docs/_build/gettext -l ko", "Edit docs/locale/ko/<word>.po", "make -C docs html",
		}},
		{"blog", "<word> 글 올려 줘", []string{
			"Edit 글/<date>-<word>.md", "cwebp 그림/<word>.png -o 그림/<word>.webp", "bundle exec jekyll build", "netlify deploy --prod --dir _site",
		}},
		{"manual", "build the <version> manual", []string{
			"vale manual/", "pandoc manual/*.md -o dist/manual-<version>.pdf", "gh release upload v<version> dist/manual-<version>.pdf",
		}},
	}
}
