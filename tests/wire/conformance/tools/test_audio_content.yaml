name: test_audio_content
description: Returns a sound.
effect: read
