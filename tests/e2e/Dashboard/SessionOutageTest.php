<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class SessionOutageTest extends TestCase
{
    public function testSessionsOnAFullHungOrDeadRedisGiveAPageThatSaysSoAndShowsNothing(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->app([
            'APP_ENV' => 'production',
            'SESSION_DRIVER' => 'redis',
            'QUEEN_MONITOR_STORE' => 'redis',
            'REDIS_PORT' => $port,
        ]);
        $app->write(
            'routes/web.php',
            '<?php Gate::define("viewQueenDashboard", fn ($user = null) => request()->has("in"));',
        );
        $visitor = new Visitor($app->serve());
        $this->assertSame([200, 403], [$visitor->get('/queen?in')->status, $visitor->get('/queen')->status]);

        foreach ([
            'full' => static fn() => Process::run([
                'redis-cli',
                '-p',
                $port,
                'config',
                'set',
                'maxmemory',
                1,
            ])->succeeded(),
            'hung' => static fn() => $redis->signal(SIGSTOP),
            'dead' => $redis->kill(...),
        ] as $case => $break) {
            $break();
            foreach (['/queen?in', '/queen/health'] as $page) {
                $this->assertSame(503, $visitor->get($page)->status, $case);
                $this->assertStringContainsString(
                    'sessions (SESSION_DRIVER=redis) cannot be used',
                    $visitor->text('main'),
                );
                $this->assertSame([], $visitor->texts('#pages, #verdict, #queues, #settings'));
                $this->assertStringNotContainsString((string) $port, $visitor->body);
            }
            $this->assertStringContainsString('queen:status', $visitor->get('/queen', Visitor::JSON)->json()['cure']);
        }
        $this->assertStringContainsString("Redis at 127.0.0.1:{$port} did not answer in time", $app->log());
    }
}
