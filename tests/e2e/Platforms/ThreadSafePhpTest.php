<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;

#[Group('release')]
final class ThreadSafePhpTest extends PlatformTestCase
{
    public function testJobsAreCountedAndAStuckOneIsSeen(): void
    {
        $app = $this->app()->withPhp('8.4-zts');
        $this->assertTrue($app->run('return (bool) PHP_ZTS'));
        $this->assertMonitors($app);

        unlink("{$app->path}/storage/mended");
        $app->run('App\History\Order::dispatch(6, ["hang"]);');
        $app->start('queue:work');
        $this->eventually(fn() => $this->assertSame(
            'sleep',
            $app->json('queen:workers')['workers'][0]['stack'][0] ?? null,
        ), 45);
    }
}
