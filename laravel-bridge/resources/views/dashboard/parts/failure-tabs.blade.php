<nav class="segments tabs" id="failure-tabs" aria-label="Kinds of failure">
    @foreach (['failures' => 'Causes', 'failed' => 'Failed jobs', 'locks' => 'Locks'] as $tab => $label)
        <a href="{{ $address->to($tab) }}" @if ($tab === $address->section()) aria-current="true" @endif>{{ $label }}</a>
    @endforeach
</nav>
