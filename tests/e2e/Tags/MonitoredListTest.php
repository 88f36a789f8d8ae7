<?php

declare(strict_types=1);

namespace Tests\Tags;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class MonitoredListTest extends TestCase
{
    #[DataProviderExternal(Services::class, 'stores')]
    public function testTwentyProcessesAddingAtOnceLoseNoTag(string $store): void
    {
        $app = $this->app(Services::storeEnv($store));
        $tags = array_map(static fn($number) => "tag:{$number}", range(1, 20));
        // Each boots, then waits at the gate, so that their changes really do collide.
        $app->write('add.php', <<<'PHP'
            <?php
            require 'vendor/autoload.php';
            $kernel = (require 'bootstrap/app.php')->make(Illuminate\Contracts\Console\Kernel::class);
            $kernel->all();
            echo 'ready';
            flock($gate = fopen('gate', 'r'), LOCK_SH);
            $status = $kernel->call('queen:tags', ['action' => 'add', 'tag' => $argv[1], '--json' => true]);
            fwrite(STDERR, $kernel->output());
            exit($status);
            PHP);
        $gate = fopen("{$app->path}/gate", 'we');
        flock($gate, LOCK_EX);
        $adders = array_map(static fn($tag) => $app->php('add.php', $tag), $tags);
        $this->eventually(static fn() => array_all($adders, static fn($adder) => $adder->output() === 'ready'), 180);
        flock($gate, LOCK_UN);
        array_map(static fn($adder) => $adder->wait()->succeeded(), $adders);

        $this->assertEqualsCanonicalizing($tags, $app->json('queen:tags', 'list')['monitored']);
    }
}
