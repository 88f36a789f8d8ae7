<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

final class PausesTest extends QueueTestCase
{
    public function testThePrintedCommandResumesTheQueue(): void
    {
        $app = $this->app(['CACHE_STORE' => 'redis', ...Services::redisQueueEnv()]);
        $name = "it's a \$queue: größe";
        $app->run('Queue::pushOn(' . var_export($name, true) . ', new App\Queues\Chore)');
        $app->artisan('queue:pause', "redis:{$name}")->succeeded();
        $this->assertSame(['default' => false, $name => true], $this->paused($app));

        $output = $app->artisan('queen:queues')->output();
        $this->assertStringContainsString("redis:{$name}: Paused", $output);
        $this->assertSame(1, preg_match('/Resume it: (.+)$/m', $output, $printed));
        $this->shell($app, $printed[1]);
        $this->assertSame(['default' => false, $name => false], $this->paused($app));

        $app->artisan('queue:pause', 'default')->succeeded();
        $app->artisan('queue:pause', '--all')->succeeded();
        $this->assertSame(['default' => true, $name => true], $this->paused($app));
        $this->shell($app, $this->queues($app)['redis:default']['resume_command']);
        $this->assertSame(['default' => false, $name => false], $this->paused($app));
    }

    public function testOnlyThePauseOfTheNameThatWorkersUseCounts(): void
    {
        $app = $this->app()->write('routes/console.php', '<?php Queue::forward("default", "main");');
        $app->start('queue:work', '--queue=default', '--sleep=600');
        $this->eventually(fn() => $this->assertSame(1, $this->queues($app)['database:main']['workers']));

        $app->artisan('queue:pause', 'main')->succeeded();
        $this->assertSame(['main' => false], $this->paused($app));

        $app->artisan('queue:pause', 'default')->succeeded();
        $this->assertSame(
            'php artisan queue:resume database:default',
            $this->queues($app)['database:main']['resume_command'],
        );
    }

    private function paused(App $app): array
    {
        return array_column($this->queues($app), 'paused', 'queue');
    }

    private function shell(App $app, string $command): void
    {
        Process::run(['sh', '-c', $command], $app->path)->succeeded();
    }
}
