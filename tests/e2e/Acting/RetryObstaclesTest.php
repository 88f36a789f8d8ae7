<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;

final class RetryObstaclesTest extends RetryingTestCase
{
    #[TestWith(['sqlite', 'file'])]
    #[TestWith(['redis', 'redis'])]
    #[TestWith(['postgres', 'database'])]
    public function testAUniqueJobGetsItsLockOrStays(string $server, string $cache): void
    {
        $app = $this->appOn($server, ['CACHE_STORE' => $cache]);
        foreach ([1, 2, 3] as $copy) {
            self::failing($app, 'Single::dispatch(7)');
        }
        self::with($app, 'Single::dispatch(7)');
        $held = 'another job has its lock';

        $this->assertReasons([$held, $held, $held], self::foreseen($app));
        $this->assertRetries($app, 0, [$held, $held, $held]);
        $this->assertSame([7], self::ran($app));

        self::with($app, 'Cache::lock(Illuminate\Bus\UniqueLock::getKey(new Single(7)), 1)->get(); sleep(2)');
        $this->assertReasons([$held, $held], self::foreseen($app));
        $this->assertRetries($app, 1, [$held, $held]);
        $this->assertSame(1, self::with($app, 'Single::dispatch(7); return Queue::size()'));
        $this->assertSame([7, 7], self::ran($app));
        $this->assertRetries($app, 1, [$held]);
    }

    public function testAClassThatIsGoneIsNamedWhereverItIs(): void
    {
        $queued = 'implements \Illuminate\Contracts\Queue\ShouldQueue';
        $fails = '{ throw new \RuntimeException("No"); }';
        $sources = [
            'Listener' => "class Listener {$queued} { function handle() {$fails} }",
            'Letter' => "class Letter extends \\Illuminate\\Mail\\Mailable {$queued} { function build() {$fails} }",
            'Notice' => "class Notice extends \\Illuminate\\Notifications\\Notification {$queued} {
                use \\Illuminate\\Bus\\Queueable; function via() { return ['mail']; } function toMail() {$fails} }",
            'News' => "class News implements \\Illuminate\\Contracts\\Broadcasting\\ShouldBroadcast { function broadcastOn() {$fails} }",
            'Handler' => "class Handler { function fire() {$fails} }",
            'Parcel' => 'class Parcel {}',
            'Size' => 'enum Size { case Large; }',
            'Member' => 'class Member extends \Illuminate\Database\Eloquent\Model { public $timestamps = false; }',
        ];
        $app = $this->app(['MAIL_MAILER' => 'array']);
        foreach ($sources as $name => $source) {
            $app->write("app/{$name}.php", "<?php namespace App; {$source}");
        }
        self::failing($app, <<<'PHP'
            Schema::create('members', fn ($table) => $table->id());
            Event::listen('heard', App\Listener::class);
            event('heard');
            Mail::to('ada@example.com')->send(new App\Letter);
            Notification::route('mail', 'ada@example.com')->notify(new App\Notice);
            event(new App\News);
            Queue::push('App\Handler@fire');
            Sealed::dispatch(1, extra: new App\Parcel);
            Deliver::dispatch(2, extra: App\Size::Large);
            Deliver::dispatch(3, extra: App\Member::create());
            Deliver::dispatch(4);
            PHP);
        $this->assertSame([], self::foreseen($app));
        array_map(static fn($name) => unlink("{$app->path}/app/{$name}.php"), array_keys($sources));
        $gone = array_map(static fn($name) => "Its class App\\{$name} no longer exists.", array_keys($sources));

        $this->assertSame(array_slice($gone, 0, 5), self::foreseen($app));
        $this->assertSame([1, $gone], self::retryAll($app));
    }
}
