<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Support\Services;

/** Outages of an hour and more, with skewed clocks and restored backups, are in crates/monitor/tests/outages.rs. */
final class OutagesTest extends FleetTestCase
{
    #[DataProvider('fleetStores')]
    public function testTotalsNeverFallAndEndExactWhateverTheStoreAnswers(string $store): void
    {
        [$env, $proxy] = [Services::storeEnv($store), new FaultProxy($store)];
        $hosts = [$this->app([...$env, ...$proxy->env()]), $this->app([...$env, ...$proxy->env()])];
        $web = $this->app($env);
        $this->runJobs(3, ...$hosts);
        [$run, $seen] = [6, 6];
        $this->assertProcessed($run, ...$hosts);

        // Each fault in turn meets a new parcel, or one that an earlier fault has left in doubt.
        foreach ([
            'lose-reply',
            '429',
            'apply-late',
            'garbage',
            'none',
            'apply-late',
            '500',
            'wrong-answer',
            'hang',
        ] as $fault) {
            $proxy->play($fault);
            $this->runJobs(3, ...$hosts);
            $run += 6;
            $total = $this->eventually(fn() => $this->report($web)['totals']['processed'] ?? false);
            $this->assertTrue($seen <= $total && $total <= $run, "After {$fault}: {$seen}, then {$total} of {$run}.");
            $seen = $total;
        }
        $this->assertLessThan($run, $seen);

        $proxy->play('none');
        $this->assertProcessed($run, ...[...$hosts, $web]);
    }

    #[DataProvider('fleetStores')]
    public function testAReaderGetsAnErrorAndNeverZeros(string $store): void
    {
        $proxy = new FaultProxy($store);
        $web = $this->app([...Services::storeEnv($store), ...$proxy->env()]);
        foreach (['429', '500', 'garbage', 'wrong-answer', 'hang'] as $fault) {
            $proxy->play($fault);
            $command = $web->artisan('queen:jobs');
            $this->assertSame([1, ''], [$command->exitCode, $command->output()], $fault);
            $this->assertStringContainsString("at 127.0.0.1:{$proxy->port}", $command->errors());
        }
    }

    #[DataProvider('fleetStores')]
    public function testJobsGoOnWhileARequestHangsAndTheSameWorkerCatchesUp(string $store): void
    {
        [$env, $proxy] = [Services::storeEnv($store), new FaultProxy($store)];
        [$host, $web] = [$this->app([...$env, ...$proxy->env()]), $this->app($env)];
        $proxy->play('hang');
        $host->run("App\\Fleet\\Witness::dispatch('{$proxy->folder}/held')");
        $worker = $host->start('queue:work', '--sleep=0');

        $witnessed = static fn(): array => explode("\n", $host->read('storage/witnessed'), -1);
        $this->eventually(static fn() => max([0, ...array_count_values(array_filter($witnessed()))]) >= 3);
        $this->eventually(fn() => $this->assertLoggedOnce($host, 'cannot be reached'));

        $proxy->play('none');
        $duringOutage = count($witnessed());
        $this->eventually(fn() => ($this->report($web)['totals']['processed'] ?? 0) >= ($duringOutage - 1));
        $worker->stop();
        $this->assertProcessed(count($witnessed()), $host);
    }

    #[DataProvider('fleetStores')]
    public function testKilledServersAreCaughtUpWithAndAnEmptiedStoreCountsAgain(string $store): void
    {
        [$services, $servers] = [$this->ownServices(), $store === 'queen' ? ['postgres', 'queen'] : ['redis']];
        $env = [...Services::storeEnv($store), ...$services->run('start', ...$servers)];
        $hosts = [$this->app($env), $this->app($env)];
        $this->runJobs(2, ...$hosts);
        $this->assertProcessed(4, ...$hosts);

        $services->run('kill', ...$servers);
        $this->runJobs(2, ...$hosts);
        $this->assertSame('unreachable', $this->report($hosts[0])['kind']);
        $services->run('start', ...$servers);
        $this->assertProcessed(8, ...$hosts);

        $services->run('stop');
        $empty = $services->run('start', ...$servers);
        $this->runJobs(3, $hosts[0]->env($empty), $hosts[1]->env($empty));
        $this->assertProcessed(6, ...$hosts);
    }

    public function testSendsMoveOnToTheNextAddress(): void
    {
        [$first, $second] = [new FaultProxy('queen'), new FaultProxy('queen')];
        $urls = ['QUEEN_URL' => null, 'QUEEN_URLS' => "127.0.0.1:1, {$first->url()}/ ,{$second->url()}"];
        $env = [...Services::storeEnv('queen'), ...$urls];
        [$host, $web] = [$this->app($env), $this->app($env)];
        $this->runJobs(2, $host);
        $this->assertProcessed(2, $host);

        $first->play('500');
        $worker = $host->start('queue:work', '--sleep=0.1');
        $host->run('App\Fleet\Task::dispatch()');
        $this->eventually(static fn() => str_contains($worker->output(), 'DONE'));
        $worker->stop();
        $this->assertProcessed(3, $web);
    }
}
