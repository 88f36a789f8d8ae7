<?php

declare(strict_types=1);

namespace Tests\Profiles;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use PHPUnit\Framework\Attributes\Group;
use Tests\Counting\Jobs;
use Tests\Dashboard\Browser;
use Tests\Dashboard\Visitor;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class ProfileTest extends TestCase
{
    private const SLOW_QUERY = '\DB::select("with recursive n(i) as (select 1 union all select i + 1 from n where i < 1000000) select count(*) from n");';

    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testTheProfilesOfTwoHostsAreOne(string $store, ?string $php = null): void
    {
        $env = [...Services::storeEnv($store), 'QUEEN_MONITOR_SAMPLER_RATE' => '200 Hz'];
        $first = $this->app($env);
        $second = $this->app([...$env, 'QUEEN_MONITOR_HOSTNAME' => 'second', 'QUEEN_MONITOR_SAMPLER_RATE' => '50/s']);
        foreach ([
            [$first,  'usleep(800_000);'],
            [$second, 'time_nanosleep(0, 800_000_000);'],
        ] as [$app, $code]) {
            $app = $store === 'sqlite' ? $first : $app;
            $php === null || $app->withPhp($php);
            $class = Jobs::write($app, 'Rest', $code);
            $app->run("Queue::push(new {$class})");
            $app->work()->succeeded();
        }

        $profile = $first->json('queen:profile', 'rest');
        $shares = array_column($profile['spots'], 'share', 'function');
        $this->assertEqualsWithDelta([0.5, 0.5], [$shares['usleep'], $shares['time_nanosleep']], 0.2);
        $this->assertSame([$class, 2], [$profile['class'], $profile['per_attempt']['attempts']]);
        $this->assertSame($profile['samples'], $first->json('queen:profile', $class, '--window=30d')['samples']);
    }

    #[Group('release')]
    public function testAnotherPhpIsSampledAlike(): void
    {
        $this->testTheProfilesOfTwoHostsAreOne('mariadb', '8.4');
    }

    public function testTimeIsToldByActivityListedDrawnAndExported(): void
    {
        $app = $this->app(['QUEEN_MONITOR_SAMPLER_RATE' => 200]);
        $app->write('routes/web.php', '<?php Route::get("slow", fn () => usleep(300_000));');
        $site = $app->serve();
        $app->write('app/<b>&.php', '<?php usleep(300_000);');
        $class = Jobs::write(
            $app,
            'Varied',
            'require app_path("<b>&.php"); (new \App\Profiles\Gateway)->compute(0.3);'
            . self::SLOW_QUERY
            . "\\Http::withOptions(['proxy' => ''])->get('{$site}/slow?token=hunter2');",
        );
        $app->run("Queue::push(new {$class})");
        $app->work()->succeeded();

        $profile = $app->json('queen:profile', 'App/Jobs/Varied');
        foreach (['computing', 'database', 'http', 'asleep'] as $activity) {
            $this->assertGreaterThan(0.02, $profile['shares'][$activity], $activity);
        }
        $callers = array_column($profile['spots'], 'caller', 'function');
        $this->assertSame(["{$class}::handle", 'app/<b>&.php'], [$callers['curl_exec'], $callers['usleep']]);
        $this->assertMatchesRegularExpression(
            '~% \| App.Profiles.Gateway::compute .*From [\d,]+ samples.*1 query in .* and 1 HTTP call in ~s',
            $app->artisan('queen:profile', 'AppJobsVaried')->succeeded()->output(),
        );

        $folded = $app->artisan('queen:profile', 'Varied', '--format=folded')->succeeded()->output();
        $this->assertSame($profile['samples'], array_sum(preg_replace('/.* /', '', explode("\n", trim($folded)))));
        $this->assertMatchesRegularExpression(
            '~^Illuminate.Queue.Jobs.Job::fire;.*Varied::handle;app/<b>&.php;usleep \d+$~m',
            $folded,
        );
        $pprof = gzdecode($app->artisan('queen:profile', 'Varied', '--format=PPROF')->succeeded()->output());
        $this->assertStringContainsString("\x32\x09curl_exec", $pprof);
        foreach ([
            ['Varied', '--format=svg', 'folded or pprof'],
            ['Nope',   '--window=1h',  'No attempt of Nope'],
        ] as [$name, $option, $words]) {
            $this->assertStringContainsString($words, $app->artisan('queen:profile', $name, $option)->errors());
        }

        $page = (new Visitor($site))->get('/queen/jobs/class?name=' . urlencode($class));
        $this->assertStringContainsString('curl_exec', $page->text('#profile'));
        $this->assertStringNotContainsString('<b>&.php', $page->body);
        Browser::tour(__DIR__ . '/flame.cjs', $app, $site);
    }

    public function testAnAttemptCountsItsOwnQueriesCallsAndMemoryAndStoresNoValue(): void
    {
        $app = $this->app();
        $app->write(
            'routes/web.php',
            '<?php Route::get("slow", fn () => usleep(100_000)); Route::redirect("moved", "slow");',
        );
        $site = $app->serve();
        $class = Jobs::write($app, 'Chatty', <<<PHP
            foreach (range(1, 30) as \$n) \\DB::select("select count(*) from cache where key = 'hunter{\$n}' or expiration = ?", ['hunter2']);
            \\DB::table('jobs')->count();
            \\Http::withOptions(['proxy' => ''])->get('{$site}/moved?token=hunter2');
            \\Http::pool(fn (\$pool) => [\$pool->withOptions(['proxy' => ''])->get('{$site}/slow'), \$pool->withOptions(['proxy' => ''])->get('{$site}/slow')]);
            \$GLOBALS['kept'] = str_repeat('x', 5 << 20);
            PHP);
        $plain = Jobs::write($app, 'Plain', '');
        $app->run("Queue::push(new {$class}); Queue::push(new {$plain})");
        $app->work()->succeeded();

        [$quiet, $attempt] = $app->json('queen:history')['attempts'];
        $shape = 'select count(*) from cache where key = ? or expiration = ?';
        $this->assertSame([0, 0, null], [$quiet['queries'], $quiet['http_calls'], $quiet['repeated_query']]);
        $this->assertSame([31, 4], [$attempt['queries'], $attempt['http_calls']]);
        $this->assertSame([$shape, 30], [$attempt['repeated_query']['shape'], $attempt['repeated_query']['times']]);
        $this->assertGreaterThan(290, $attempt['http_ms']);
        $this->assertLessThan($attempt['runtime_ms'], $attempt['http_ms'] + $attempt['query_ms']);
        $this->assertGreaterThan(5 << 20, $attempt['memory_kept_bytes']);
        $this->assertStringContainsString(
            "30 times an attempt in 1 attempt: {$shape}",
            $app->artisan('queen:profile', 'Chatty')->output(),
        );
        $timeline = (new Visitor($site))->get("/queen/history/job?id={$attempt['job_id']}")->text('.attempts');
        $this->assertMatchesRegularExpression(
            '/One query ran 30 times.*31 queries in .*4 HTTP calls in .*kept /',
            $timeline,
        );
        $this->assertSame(1, Process::run(['grep', '-r', 'hunter', "{$app->path}/storage/queen-monitor"])->exitCode);
    }
}
