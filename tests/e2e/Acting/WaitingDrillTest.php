<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Testbed;

final class WaitingDrillTest extends ActingTestCase
{
    #[Group('release')]
    #[TestWith(['redis']), TestWith(['postgres']), TestWith(['mariadb'])]
    public function testEachJobRunsOnceWhileMovesAreKilledAtRandomMoments(string $server): void
    {
        mt_srand(25);
        $app = $this->appOn($server);
        $dispatch = '(($n % 3) ? App\Acting\Deliver::class : App\Acting\Refund::class)::dispatch($n, null, milliseconds: 3)->delay($n % 7 ? null : $n % 20)';
        $app->run("foreach (range(1, 4000) as \$n) {$dispatch}");
        $app->write('produce.php', "<?php require 'vendor/autoload.php'; (require 'bootstrap/app.php')->make(Illuminate\\Contracts\\Console\\Kernel::class)->bootstrap();
            foreach (range(4001, 6000) as \$n) { {$dispatch}; usleep(8000); }");
        $producer = $app->php('produce.php');
        $workers = [
            $app->start('queue:work', '--sleep=0.1', '--quiet'),
            $app->start('queue:work', '--sleep=0.1', '--quiet'),
        ];

        for (
            $round = 0,
                $began = microtime(true),
                $app->json('queen:waiting', '--class=Refund', '--hold', '--force'),
                $took = microtime(true) - $began;
            $round < 16;
            $round++
        ) {
            $move = $app->start(
                'queen:waiting',
                '--force',
                '--class=Refund',
                ['--put-back', '--hold', '--run-now', '--hold'][$round % 4],
            );
            usleep((int) ($took * 1e4 * mt_rand(50, 130)));
            $move->kill();
        }
        $producer->wait()->succeeded();
        $app->json('queen:waiting', '--all', '--put-back', '--force');
        $this->eventually(static fn() => $app->run('return Queue::size()') === 0);

        $ran = array_map(intval(...), explode("\n", trim($app->read('storage/ran'))));
        sort($ran);
        $this->assertSame([range(1, 6000), 0], [$ran, self::failedCount($app)]);
        $this->assertSame([true, true], array_map(static fn($worker) => $worker->isRunning(), $workers));
    }

    public function testALongListIsTurnedSaysSoAndAtRestKeepsItsOrderAndItsBytes(): void
    {
        $app = $this->appOn('redis');
        $sums = self::with($app, <<<'PHP'
            [$kinds, $sums] = [array_map(fn ($job) => [Queue::push($job), Queue::pop()->getRawBody()][1], [new Deliver, new Refund]), ['', '']];
            foreach (array_chunk(range(1, 45_000), 1000) as $numbers) {
                $jobs = array_map(fn ($n) => str_replace('i:1;', "i:{$n};", $kinds[(int) ($n % 50 === 0)]), $numbers);
                array_walk($jobs, function ($job, $at) use (&$sums) { $sums[$kind = (int) ($at % 50 === 49)] = md5($sums[$kind] . $job); });
                app('redis')->rpush('queues:default', ...$jobs);
                app('redis')->rpush('queues:default:notify', ...array_fill(0, 1000, 1));
            }
            return $sums
            PHP);

        $answer = $app->json('queen:waiting', '--class=Refund', '--hold', '--force');

        $this->assertSays(implode(' ', $answer['notes']), 'too long for its order to be promised');
        $this->assertSame([900, ...$sums, 44_100], [$answer['done'], ...$app->run(<<<'PHP'
                ini_set('memory_limit', '-1');
                $sum = fn ($key) => array_reduce(app('redis')->lrange($key, 0, -1), fn ($sum, $job) => md5($sum . $job), '');
                return [$sum('queues:default'), $sum('queues:default:queen-held'), app('redis')->llen('queues:default:notify')]
                PHP)]);
    }

    public function testAFloodIsRemovedFromARedisThatItHasFilled(): void
    {
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->appOn('redis', ['REDIS_PORT' => $port]);
        self::with(
            $app,
            'foreach (range(1, 300) as $n) Refund::dispatch($n); Deliver::dispatch(); app("redis")->config("set", "maxmemory", "1")',
        );

        $this->assertSame(300, $app->json('queen:waiting', '--class=Refund', '--remove', '--force')['done']);
        $this->assertSame(['App\Acting\Deliver'], array_column($app->json('queen:waiting')['jobs'], 'class'));
    }
}
