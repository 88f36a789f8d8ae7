<?php

declare(strict_types=1);

namespace Tests\History;

use App\History\OtherTimed;
use App\History\Timed;
use PHPUnit\Framework\Attributes\Group;
use Tests\Dashboard\Browser;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

final class LookingBackTest extends HistoryTestCase
{
    /** As stancl/tenancy does it: its hook is registered after ours, when a tenant is first made current. */
    private const AS_STANCL = 'Illuminate\Queue\Queue::createPayloadUsing(fn () => ["tenant_id" => "=acme"]);';

    public function testAPastMomentHasWhatWaitedAndRanWithNoScheduler(): void
    {
        $app = $this->app();
        $app->run(self::AS_STANCL
        . 'App\History\Timed::dispatch(3000); foreach (range(1, 24) as $n) App\History\Timed::dispatch()');
        $app->run('Context::add("tenantId", 7); foreach (range(1, 6) as $n) App\History\OtherTimed::dispatch()');
        $before = '--at=@' . (time() + 1);
        sleep(2);
        $this->assertStringContainsString(
            'Most of the jobs that wait are App\History\Timed.',
            $this->withAnOldBacklog($app),
        );
        $app->work('--max-jobs=11');
        $during = '--at=@' . ((int) self::ledger($app)[0]['started'] + 2);

        // Twenty still wait, and then none does.
        foreach (['20 of those jobs still wait.', 'The last of those jobs was started'] as $outlook) {
            $backlog = $app->json('queen:backlog', $before);
            $this->assertSame(
                [Timed::class => 25, OtherTimed::class => 6],
                array_column($backlog['classes'], 'jobs', 'class'),
            );
            $this->assertSame(['=acme' => 25, 7 => 6], array_column($backlog['tenants'], 'jobs', 'tenant'));
            $this->assertSame([31, null], [$backlog['pending'], $backlog['workers']]);
            $this->assertStringStartsWith($outlook, $backlog['outlook']);
            $this->assertSame([], array_diff_key($app->json('queen:backlog'), $backlog, ['warnings' => []]));
            $app->work();
        }
        $queue = $app->json('queen:queues', $during)['queues'][0];
        $this->assertSame([30, 1, 1], [$queue['pending'], $queue['running'], $queue['workers']]);
        $this->assertSame([], array_diff_key($app->json('queen:queues')['queues'][0], $queue));
        $job = $app->json('queen:workers', $during)['workers'][0]['job'];
        $this->assertSame([$job['job_id']], self::found($app, 'job_id', '--slower-than=2s'));
        $this->assertSays($app->artisan('queen:workers', $during)->text(), Timed::class, $job['job_id']);
        $this->assertSays(
            $app->artisan('queen:backlog', $before)->text(),
            '31 pending',
            'most pending: =acme (25), 7 (6).',
        );

        foreach ([
            '--at=2020-01-01 03:10',
            '--at=' . date('Y-m-d', time() + 172_800),
            '--at=@' . (time() + 999),
        ] as $outside) {
            $this->assertSays(
                $app->artisan('queen:queues', $outside)->errors(),
                'The records run from ' . date('Y-m-d'),
            );
        }
        $this->assertSays($app->artisan('queen:jobs', '--until=2020-01-01')->errors(), 'The records run from');
        $this->assertSays(
            $app->artisan('queen:backlog', 'defualt', $before)->errors(),
            'Did you mean database:default?',
        );
    }

    public function testTenantsAreRankedExportedAndNamedInAnIncident(): void
    {
        $app = $this->app(['QUEEN_TAGS_CONTEXT' => 'region, team=team_id']);
        self::perform(
            $app,
            'Context::add(["tenantId" => 7, "region" => "eu", "team_id" => 3]); Order::dispatch(1, ["slow"]); Order::dispatch(2, ["no"])',
        );
        $app->run(self::AS_STANCL . 'foreach (range(1, 30) as $n) App\History\Timed::dispatch()');
        $app->work('--max-jobs=2');

        $rows = $app->json('queen:top', '--by=tenant')['rows'];
        $figures = static fn($row) => [$row['value'], $row['attempts'], $row['failed'], $row['pending']];
        $this->assertSame([['7', 2, 1, 0], ['=acme', 2, 0, 28]], array_map($figures, $rows));
        $this->assertEqualsWithDelta(1, $rows[0]['share'] + $rows[1]['share'], 0.001);
        $this->assertCount(2, self::found($app, 'job_id', "--tag={$rows[1]['tag']}"));
        $this->assertCount(28, $app->json('queen:waiting', '--tag=tenant:=acme')['jobs']);
        $this->assertSame(
            ['3'],
            array_column($app->json('queen:top', '--by=Team', '--since=5m', '--class=Order')['rows'], 'value'),
        );
        $this->assertSays(
            $app->artisan('queen:top', '--by=shop')->errors(),
            'The kinds are: order, region, team, tenant.',
        );
        $this->assertStringContainsString(
            'Most of the jobs that wait are of tenant =acme.',
            $this->withAnOldBacklog($app),
        );

        $csv = $app->artisan('queen:top', '--csv')->output();
        $this->assertMatchesRegularExpression(
            "/^value,attempts,failed,worker_seconds,pending,share.*\n7,2,1,.*\n'=acme,2,0,/",
            $csv,
        );
        $page = (new Visitor($app->serve()))->get('/queen/top?since=1h');
        $this->assertSame(['7', '=acme'], $page->texts('#top tbody th'));
        $this->assertSame($csv, $page->get($page->attribute('#export', 'href'))->body);
    }

    public function testChromiumZoomsAndOpensAMoment(): void
    {
        $app = $this->app();
        $app->run(self::AS_STANCL
        . 'foreach (range(1, 30) as $n) App\History\Timed::dispatch(); DB::table("jobs")->decrement("available_at", 600)');
        // A moment is a whole second, and the check's must lie after the dispatch.
        sleep(1);
        $app->artisan('queen:check');
        $app->work();
        // The next check must not take the place of this minute's.
        $app->run('Illuminate\Support\Carbon::setTestNow(now()->addMinutes(1)); Artisan::call("queen:check")');

        Browser::tour(__DIR__ . '/looking-back.cjs', $app, $app->serve());
    }

    #[Group('release')]
    public function testTheReplayIsWithinOneWorkerOfARealRun(): void
    {
        $longestWait = function (int $workers): array {
            $app = $this->app();
            foreach (range(1, $workers) as $_) {
                $app->start('queue:work', '--sleep=0.1');
            }
            $this->eventually(static fn() => count($app->json('queen:workers')['workers']) === $workers);
            $app->run(
                'mt_srand(1); foreach (range(1, 120) as $n) { App\History\Timed::dispatch(mt_rand(100, 900)); usleep($n % 40 < 30 ? 20_000 : 400_000); }',
            );
            $this->eventually(static fn() => $app->json('queen:jobs')['totals']['attempts'] === 120);

            return [$app, max(array_map(static fn($job) => $job['started'] - $job['due'], self::ledger($app)))];
        };
        $needed = $longestWait(2)[0]->json('queen:capacity', '--wait=2s')['workers_needed'];

        $this->assertGreaterThan(3, $needed);
        $this->assertLessThan(2, $longestWait($needed + 1)[1]);
        $this->assertGreaterThan(2, $longestWait($needed - 2)[1]);
    }

    /** What the verdict says, once the jobs that wait seem old. It changes nothing. */
    private function withAnOldBacklog(App $app): string
    {
        $app->run('DB::table("jobs")->decrement("available_at", 600)');
        $status = $app->artisan('queen:status')->text();
        $app->run('DB::table("jobs")->increment("available_at", 600)');

        return $status;
    }

    private static function ledger(App $app): array
    {
        return array_map(
            static fn($line) => json_decode($line, true),
            explode("\n", trim($app->read('storage/ledger'))),
        );
    }
}
