<?php

declare(strict_types=1);

namespace Tests\Profiles;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Doctor\DoctorTestCase;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** Where a running job is, and where one was when it ended from outside. */
final class StacksTest extends DoctorTestCase
{
    private const CALLER = 'app/Profiles/Gateway.php:14 App\Profiles\Gateway::charge';

    /** It accepts connections, and never answers. */
    private mixed $silent = null;

    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    public function testAStuckJobShowsItsCallEverywhereAndKeepsItWhenKilled(string $store): void
    {
        $app = $this->app($env = Services::storeEnv($store));
        $reader = $store === 'sqlite' ? $app : $this->app([...$env, 'QUEEN_MONITOR_HOSTNAME' => 'other']);
        $this->pushCharge($app, 600);
        $worker = $app->start('queue:work', '--timeout=1');

        $seen = $this->eventually(static function () use ($reader) {
            $worker = $reader->json('queen:workers')['workers'][0] ?? [];

            return ($worker['call']['seconds'] ?? 0) >= 6 ? $worker : false;
        });
        $this->assertSame(['curl_exec', self::CALLER], array_slice($seen['stack'], 0, 2));
        $words = 'in curl_exec, called from App\Profiles\Gateway::charge (app/Profiles/Gateway.php:14), for ';
        $this->assertStringContainsString($words, $reader->artisan('queen:workers')->output());
        $findings = json_decode($reader->artisan('queen:status', '--json')->output(), true)['findings'];
        $this->assertStringContainsString($words, array_column($findings, 'message', 'kind')['long_running']);
        $visitor = new Visitor($reader->serve());
        $this->assertStringContainsString($words, $visitor->get('/queen/workers')->text('#stacks'));
        $this->assertStringContainsString(
            $words,
            $visitor->get("/queen/failures/job?id={$seen['job']['job_id']}")->text('.attempts'),
        );

        $worker->kill();
        [$attempt] = $app->json('queen:history')['attempts'];
        $this->assertSame(['killed', 'app/Profiles/Gateway.php:14'], [$attempt['cause'], $attempt['place']]);
        $this->assertSame($seen['stack'], $attempt['frames']);
        $this->assertSame($seen['stack'], $reader->json('queen:failures')['groups'][0]['stack']);
        $this->assertStringContainsString(self::CALLER, $visitor->get('/queen/failures')->text('.trace'));
        $app->json('queen:jobs');
        $this->assertSame([], glob("{$app->path}/storage/*/spool-*/*.{stack,samples}", GLOB_BRACE));
        $this->assertNotSame([], glob("{$app->path}/storage/*/spool-*"));
    }

    #[Group('release')]
    public function testAStuckJobShowsItsCallThroughTheQueenStore(): void
    {
        $this->testAStuckJobShowsItsCallEverywhereAndKeepsItWhenKilled('queen');
    }

    public function testATimeoutKeepsTheCallThatOutlastedItAndNotTheHandlerThatFollowed(): void
    {
        $app = $this->app();
        $this->pushCharge($app, 2, 'public function failed() { usleep(500_000); }');
        $app->work('--timeout=1');

        [$attempt] = $app->json('queen:history')['attempts'];
        $this->assertSame(['timeout', 'curl_exec', self::CALLER], [
            $attempt['cause'],
            ...array_slice($attempt['frames'], 0, 2),
        ]);
        $this->assertStringContainsString(
            "last seen in:\n        curl_exec",
            $app->artisan('queen:failures')->output(),
        );
    }

    public function testWithTheSamplerOffThereIsNoThreadForItAndQueriesAreStillCounted(): void
    {
        $app = $this->app(['QUEEN_MONITOR_SAMPLER' => 'off']);
        $class = Jobs::write(
            $app,
            'Plain',
            '\DB::select("select 1"); usleep(300_000); $this->note(implode(array_map(file_get_contents(...), glob("/proc/self/task/*/comm"))));',
        );
        $app->run("Queue::push(new {$class})");
        $app->work()->succeeded();

        $this->assertStringContainsString('queen-monitor', $app->read('storage/notes'));
        $this->assertStringNotContainsString('queen-sampler', $app->read('storage/notes'));
        $profile = $app->json('queen:profile', 'Plain');
        $this->assertEquals([0, null, 1], [
            $profile['samples'],
            $profile['shares'],
            $profile['per_attempt']['queries'],
        ]);
        $this->assertStringContainsString('No sample was taken', $app->artisan('queen:profile', 'Plain')->output());
    }

    public function testWhereTheSystemRefusesTheReadJobsRunAndTheDoctorSaysWhy(): void
    {
        foreach (['error' => 'Operation not permitted', 'kill' => 'ends any process that tries'] as $how => $reason) {
            $app = $this->appWithAJobRunWithout('process_vm_readv', $how);

            $this->assertFinding($this->faults($app), 'sampler_refused', 'warning', $reason);
        }
    }

    public function testAFilterThatKillsForAChangeOfSchedulingStopsNeitherJobsNorSamples(): void
    {
        $app = $this->appWithAJobRunWithout('sched_setattr', 'kill');

        $this->eventually(static fn() => str_contains($app->artisan('queen:profile', 'Plain')->output(), 'usleep'));
    }

    private function appWithAJobRunWithout(string $call, string $how): App
    {
        $filter = Testbed::folder() . '/refuse';
        Process::run(['cc', '-o', $filter, __DIR__ . '/refuse_call.c'])->succeeded();
        $app = $this->app();
        $class = Jobs::write($app, 'Plain', 'usleep(500_000);');
        $app->run("Queue::push(new {$class})");
        new Process([$filter, $call, $how, PHP_BINARY, 'artisan', 'queue:work'], $app->path);
        $this->eventually(static fn() => $app->outcomes() === [$class => ['processed' => 1]]);

        return $app;
    }

    private function pushCharge(App $app, int $seconds, string $members = ''): void
    {
        $this->silent = stream_socket_server('tcp://127.0.0.1:0');
        $url = 'http://' . stream_socket_get_name($this->silent, false);
        $class = Jobs::write(
            $app,
            'Charge',
            "(new \\App\\Profiles\\Gateway)->charge('{$url}', {$seconds}, \$this->with);",
            $members,
        );
        $app->run("Queue::push(new {$class}('4111 1111'))");
    }
}
