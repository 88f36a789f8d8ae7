<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\Services;

final class StopTest extends StoppingTestCase
{
    private const PATIENT = [
        'CACHE_STORE' => 'database',
        'DB_QUEUE_RETRY_AFTER' => 900,
        'REDIS_QUEUE_RETRY_AFTER' => 900,
    ];

    public function testAJobIsStoppedWhereverItHangsAndNothingIsSentAgain(): void
    {
        $sent = ['curl', 'reused', 'stream', 'url', 'tls', 'retried', 'stubborn'];

        $this->assertEachIsStopped(
            $this->appOn('redis', self::PATIENT),
            ['loop', 'sleep', 'flock', 'throttled', 'middleware', 'blpop', ...$sent],
            $sent,
        );
    }

    public function testAQueryIsNotRunAgainAndATransactionIsRolledBack(): void
    {
        $app = $this->appOn('postgres', self::PATIENT);
        $app->run('DB::unprepared("create sequence sent; create table notes (text text)")');

        $this->assertEachIsStopped($app, ['query', 'transaction'], []);

        $this->assertSame(
            [1, 0],
            $app->run('return [DB::scalar("select last_value from sent"), DB::table("notes")->count()]'),
        );
        $this->assertSame([], self::findings($app, 'new_failure'));
    }

    #[Group('release')]
    public function testWithPhpredis(): void
    {
        $app = $this->appOn('phpredis', [...self::PATIENT, 'CACHE_STORE' => 'redis']);

        $this->assertEachIsStopped($app, ['blpop', 'loop'], []);
    }

    #[Group('release')]
    public function testWithoutProcABlockedCallIsStillBrokenOffAndNotSentAgain(): void
    {
        [$server, $address] = $this->silentServer();
        $app = $this->app(self::PATIENT);
        $app->run("App\\Acting\\Stuck::dispatch('sleep'); App\\Acting\\Stuck::dispatch('reused', '{$address}')");
        $blind = clone $app;
        $blind->binary = "{$app->path}/blind";
        $hide = 'mount -t tmpfs none /proc/$$/task && exec "$0" "$@"';
        $app->write('blind', "#!/bin/sh\nexec unshare --map-root-user --mount sh -c '{$hide}' " . PHP_BINARY . ' "$@"');
        chmod($blind->binary, 0o755);
        $blind->start('queue:work', '--timeout=0');

        foreach (['sleep', 'reused'] as $way) {
            $this->assertSays($app->json('queen:stop', $this->stuck($app, $way), '--force')['message'], 'Stopped it');
        }
        $this->assertSame([1, 'began,finally,'], [
            substr_count($server->output(), 'reused'),
            $app->read('storage/steps-reused'),
        ]);
    }

    public function testAJobOnAnotherHostIsStoppedFromItsPageAndOneThatHasEndedIsLeft(): void
    {
        $app = $this->appOn('postgres', [...self::PATIENT, ...Services::storeEnv('redis')]);
        $far = $this->app()->write('.env', $app->read('.env') . "QUEEN_MONITOR_HOSTNAME=far\n");
        $app->run('App\Acting\Stuck::dispatch("sleep")');
        $far->start('queue:work', '--timeout=0');
        $running = static fn() => $app->json('queen:history', 'way:sleep')['now']['running'][0]['job_id'] ?? false;
        $id = $this->eventually($running);

        $visitor = (new Visitor($app->serve()))->get("/queen/history/job?id={$id}");
        $this->assertSays($visitor->text('#job-tags'), 'way:sleep');
        $visitor->get($visitor->attribute('a.stop', 'href'));
        $this->assertSays($visitor->text('#confirm'), 'Stop this job?', 'on far');
        $visitor->submit('#stop');

        $this->assertSays(
            $visitor->text('main'),
            'Stopped it at',
            'It is among the failed jobs',
            'Stopped by a guest of the dashboard',
        );
        $this->assertSame(
            'Nothing was changed. That job has ended (failed).',
            self::answer($app, 'queen:stop', $id, '--force')['error'],
        );
        $this->assertSame(
            [['stop', 1]],
            array_map(static fn($line) => [$line['action'], $line['done']], $app->json('queen:audit')['actions']),
        );
    }

    #[TestWith(['redis', 'program'])]
    #[TestWith(['sqlite', 'bcrypt'])]
    public function testAJobThatWillNotEndIsSaidToAndIsKilledWithItsLockAndBatchSettled(
        string $queue,
        string $way,
    ): void {
        $app = $this->appOn($queue, self::PATIENT);
        $batch = $app->run("return Bus::batch([new App\\Acting\\Stuck('{$way}')])->dispatch()->id");
        $worker = $app->start('queue:work', '--timeout=0');
        $id = $this->stuck($app, $way);

        if ($way === 'program') {
            $this->assertSays(
                self::answer($app, 'queen:stop', $id, '--force')['error'],
                'It has not ended',
                "queen:stop {$id} --kill",
            );
        }
        $this->assertSays($app->json('queen:stop', $id, '--kill', '--force')['message'], 'Killed its worker');

        $this->assertFalse($worker->isRunning());
        $this->assertSame([1, 0, [$id]], [
            self::failedCount($app),
            ...$app->run("return [Queue::size(), Bus::findBatch('{$batch}')->failedJobIds]"),
        ]);
        $this->assertSame([], $app->json('queen:locks')['locks']);
        $this->assertSame(['crashed'], array_column($app->json('queen:history', $id)['attempts'], 'outcome'));
    }

    public function testAKillPastRetryAfterSaysWhatBecameOfTheCopy(): void
    {
        $app = $this->appOn('redis', ['REDIS_QUEUE_RETRY_AFTER' => 1]);
        $app->run('$job = new App\Acting\Stuck("program"); $job->tries = 1; dispatch($job)');
        $app->start('queue:work', '--timeout=0');
        $id = $this->stuck($app, 'program');
        $this->eventually(static fn() => $app->work() && self::failedCount($app) === 1);

        $this->assertSays(
            $app->json('queen:stop', $id, '--kill', '--force')['message'],
            'it was not moved',
            'has ended (failed)',
        );
        $this->assertSame(1, self::failedCount($app));
    }

    #[TestWith(['curl']), TestWith(['query']), TestWith(['retried'])]
    public function testAnEnforcedTimeoutEndsABlockedCallAsLaravelEndsAnyOther(string $way): void
    {
        [$server, $address] = $this->silentServer();
        $app = $this->appOn('postgres', ['QUEEN_MONITOR_ENFORCE_TIMEOUTS' => 'true']);
        $app->run(
            "DB::unprepared('create sequence sent'); \$job = new App\\Acting\\Stuck('{$way}', '{$address}', 2); \$job->tries = 1; dispatch(\$job)",
        );

        $app->start('queue:work')->wait(30);

        $this->assertSame('began,', $app->read("storage/steps-{$way}"));
        $this->assertStringContainsString(
            'TimeoutExceededException',
            $app->run('return DB::table("failed_jobs")->sole()->exception'),
        );
        $this->assertSame(
            1,
            $way === 'query'
                ? $app->run('return DB::scalar("select last_value from sent")')
                : substr_count($server->output(), $way),
        );
    }

    public function testByDefaultATimeoutLeavesABlockedCallAndThePrintedCureEndsIt(): void
    {
        [, $address] = $this->silentServer();
        $app = $this->app(self::PATIENT);
        $app->run("App\\Acting\\Stuck::dispatch('curl', '{$address}', 1)");
        $worker = $app->start('queue:work');
        $id = $this->stuck($app, 'curl');

        $cure = $this->eventually(static fn() => self::findings($app, 'long_running')[0]['cure'] ?? false);
        $this->assertSays($cure, 'QUEEN_MONITOR_ENFORCE_TIMEOUTS=true', "php artisan queen:stop {$id}");
        $this->assertTrue($worker->isRunning());
        $this->assertSays(self::answer($app, 'queen:stop', 'stuck')['error'], "Running now: {$id}");
        $this->assertSays($app->json('queen:stop', $id, '--force')['message'], 'Stopped it');

        $this->assertSame([1, 0, true], [
            self::failedCount($app),
            $app->run('return Queue::size()'),
            $worker->isRunning(),
        ]);
    }
}
